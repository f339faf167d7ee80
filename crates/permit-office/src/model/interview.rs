//! Applying on the pages: one question at a time, until the answers make a draft.

use std::collections::BTreeMap;

use jiff::Timestamp;
use lasthop_serve::tokens::sha256_hex;
use permit_rules::{Catalogue, Particular, PermitType, Plan, Refusal, Statement, phrase};
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::VariantArray;

use crate::model::{draft::Draft, ids::ParcelId};

/// In the order in which they are asked.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Question {
    /// Only at the counter, where the page is in the clerk's language.
    Language,
    Permit,
    Dates,
    People,
    Setup,
    Holder,
    Purpose,
    Address,
    Place,
    /// Shows all the answers, and the price.
    Check,
}

impl Question {
    /// The fields of its form.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Language => &["language"],
            Self::Permit => &["permit_type"],
            Self::Dates => &["first_day", "from", "last_day", "until"],
            Self::People => &["attendees"],
            Self::Setup => &["setup_days", "takedown_days"],
            Self::Holder => &["holder"],
            Self::Purpose => &["purpose"],
            Self::Address => &["postal_address"],
            Self::Place => &["parcel_id"],
            Self::Check => &[],
        }
    }
}

/// By field, as they were typed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answers(BTreeMap<String, String>);

impl Answers {
    pub fn set(&mut self, question: Question, mut form: BTreeMap<String, String>) {
        for &field in question.fields() {
            let typed = form.remove(field).unwrap_or_default();
            self.0.insert(field.to_owned(), typed.trim().replace("\r\n", "\n"));
        }
    }

    pub fn get(&self, field: &str) -> &str {
        self.0.get(field).map_or("", String::as_str)
    }

    pub fn has(&self, question: Question) -> bool {
        question.fields().first().is_some_and(|&field| self.0.contains_key(field))
    }

    /// Changes with any answer, so that nobody commits to what another tab has put in.
    pub fn fingerprint(&self) -> String {
        sha256_hex(json!(self.0).to_string())
    }

    pub fn parcel_id(&self) -> ParcelId {
        self.get("parcel_id").into()
    }

    /// Those that this application needs.
    pub fn questions(&self, catalogue: &Catalogue, is_at_the_counter: bool) -> Vec<Question> {
        let is_asked = |question: &Question| match question {
            Question::Language => is_at_the_counter,
            Question::Setup => self.permit(catalogue).is_ok_and(PermitType::has_setup_days),
            _ => true,
        };
        Question::VARIANTS.iter().copied().filter(is_asked).collect()
    }

    /// The first that lacks an answer, or whose answer no longer fits an earlier one.
    pub fn first_open(
        &self,
        catalogue: &Catalogue,
        is_at_the_counter: bool,
        now: Timestamp,
    ) -> Question {
        let is_open = |&it: &Question| !self.has(it) || self.check(it, catalogue, now).is_err();
        let questions = self.questions(catalogue, is_at_the_counter);
        questions.into_iter().find(is_open).unwrap_or(Question::Check)
    }

    /// All that can be known of one answer without the register and the calendar.
    pub fn check(
        &self,
        question: Question,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let (town, particular) = (&catalogue.town, |particular: Particular| {
            let is_required = self.permit(catalogue)?.must_state.contains(&particular);
            particular.read(Some(self.get(particular.into()).to_owned()), is_required).map(drop)
        });
        match question {
            Question::Language => {
                let is_unknown = town.wording.find(self.get("language")).is_none();
                Refusal::if_any(is_unknown.then(|| phrase!("refusal.no-such-language")))
            }
            Question::Permit => self.permit(catalogue).map(drop),
            Question::Dates | Question::People | Question::Setup => {
                self.permit(catalogue)?.check_plan(&self.plan(question, catalogue)?, town, now)
            }
            Question::Holder => particular(Particular::Holder),
            Question::Purpose => particular(Particular::Purpose),
            Question::Address => particular(Particular::PostalAddress),
            Question::Place | Question::Check => Ok(()),
        }
    }

    pub fn draft(&self, catalogue: &Catalogue, now: Timestamp) -> Result<Draft, Refusal> {
        let [holder, purpose, postal_address] =
            ["holder", "purpose", "postal_address"].map(|field| Some(self.get(field).to_owned()));
        let (plan, statement) =
            (self.plan(Question::Check, catalogue), Statement { holder, purpose, postal_address });
        Draft::checked(&self.permit(catalogue)?.id, plan, statement, catalogue, now)
    }

    pub fn permit<'a>(&self, catalogue: &'a Catalogue) -> Result<&'a PermitType, Refusal> {
        catalogue.permit_type(self.get("permit_type"))
    }

    /// From the answers up to `question`. For later ones it takes the least that is allowed.
    fn plan(&self, question: Question, catalogue: &Catalogue) -> Result<Plan, Refusal> {
        let moment = |day: &str, time| match self.get(time) {
            "" => day.to_owned(),
            time => format!("{day}T{time:0>5}"),
        };
        let first_day = self.get("first_day");
        let last_day =
            Some(self.get("last_day")).filter(|day| !day.is_empty()).unwrap_or(first_day);
        let (starts_at, ends_at) = (moment(first_day, "from"), moment(last_day, "until"));
        // What is no number is out of every range.
        let number = |field| match self.get(field) {
            "" => 0,
            typed => typed.replace(char::is_whitespace, "").parse().unwrap_or(-1),
        };
        let attendees = if question >= Question::People { number("attendees") } else { 1 };
        let has_setup = question >= Question::Setup && self.permit(catalogue)?.has_setup_days();
        let working_days =
            if has_setup { ["setup_days", "takedown_days"].map(number) } else { [0; 2] };
        Plan::read(&catalogue.town, [&starts_at, &ends_at], attendees, working_days)
    }
}
