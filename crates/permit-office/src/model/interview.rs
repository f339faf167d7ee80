//! Applying on the pages: one question at a time, until the answers make a draft.

use std::collections::BTreeMap;

use jiff::Timestamp;
use lasthop_serve::tokens::sha256_hex;
use permit_rules::{Catalogue, Particular, PermitType, Plan, Refusal, Repeats, Statement, phrase};
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::VariantArray;

use crate::model::{
    draft::{Draft, whole_plan},
    ids::ParcelId,
    typed::{moment, square_metres, whole_number},
};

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
    Area,
    People,
    Setup,
    Claims,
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
            Self::Dates => &["first_day", "from", "last_day", "until", "repeat_until", "weekdays"],
            Self::Area => &["area_m2"],
            Self::Claims => &["claims"],
            Self::People => &["attendees"],
            Self::Setup => &["setup_days", "takedown_days"],
            Self::Holder => &["holder"],
            Self::Purpose => &["purpose"],
            Self::Address => &["postal_address"],
            Self::Place => &["parcel_id", "leave_out"],
            Self::Check => &[],
        }
    }

    fn is_for(self, permit: &PermitType) -> bool {
        match self {
            Self::Area => permit.needs_area(),
            Self::People => permit.needs_attendees(),
            Self::Setup => permit.has_setup_days(),
            Self::Claims => !permit.claims().is_empty(),
            _ => true,
        }
    }
}

/// By field, as they were typed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answers(BTreeMap<String, String>);

impl Answers {
    /// A field that is a list has a checkbox for each item, named `FIELD.ITEM`.
    pub fn set(&mut self, question: Question, mut form: BTreeMap<String, String>) {
        for &field in question.fields() {
            let typed = form.remove(field).unwrap_or_else(|| {
                let ticked =
                    form.keys().filter_map(|name| name.strip_prefix(field)?.strip_prefix('.'));
                Vec::from_iter(ticked).join("\n")
            });
            self.0.insert(field.to_owned(), typed.trim().replace("\r\n", "\n"));
        }
        if question == Question::Dates {
            *self = self.with_every_date();
        }
    }

    /// Dates are left out for one place, and only out of the series as it was.
    pub fn with_every_date(&self) -> Self {
        let mut answers = self.clone();
        answers.0.remove("leave_out");
        answers
    }

    pub fn list(&self, field: &str) -> Vec<String> {
        self.get(field).lines().map(String::from).collect()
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
            question => {
                self.permit(catalogue).is_ok_and(|it| question.is_for(it))
                    || *question == Question::Permit
            }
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
            Question::Dates
            | Question::Area
            | Question::People
            | Question::Setup
            | Question::Claims => {
                let adopted =
                    self.permit(catalogue)?.adopt(self.plan(question, catalogue)?, town, now);
                let mut reasons = adopted.err().map_or(Vec::new(), |it| it.reasons);
                // That is the fault of an answer which is yet to come.
                reasons.retain(|it| question >= Question::Area || it.id != "refusal.needs-area");
                Refusal::if_any(reasons)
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
        let (town, permit) = (&catalogue.town, self.permit(catalogue)?);
        let counts = |asked: Question| asked <= question && asked.is_for(permit);
        let first_day = self.get("first_day");
        let last_day =
            Some(self.get("last_day")).filter(|day| !day.is_empty()).unwrap_or(first_day);
        let times = [moment(first_day, self.get("from")), moment(last_day, self.get("until"))];
        let number =
            |field| if self.get(field).is_empty() { 0 } else { whole_number(self.get(field)) };
        let attendees = permit
            .needs_attendees()
            .then(|| if counts(Question::People) { number("attendees") } else { 1 });
        let working_days = if counts(Question::Setup) {
            ["setup_days", "takedown_days"].map(number)
        } else {
            [0; 2]
        };
        let first = Plan::read(town, [&times[0], &times[1]], attendees, working_days);

        let leave_out = if counts(Question::Place) { self.list("leave_out") } else { Vec::new() };
        let repeats = Repeats {
            until: self.get("repeat_until").into(),
            weekdays: self.list("weekdays"),
            leave_out,
        };
        let area_m2 = counts(Question::Area).then(|| square_metres(self.get("area_m2")));
        let claims = if counts(Question::Claims) { self.list("claims") } else { Vec::new() };
        whole_plan(first, &repeats, area_m2, claims, town)
    }
}
