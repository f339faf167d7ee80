//! One kind of permit: what it asks of an applicant, and the case that it opens.

use jiff::Timestamp;
use lasthop_wording::{Language, Text};
use serde::Deserialize;

use crate::{
    billing::{
        Bill, Price, Refunds,
        fees::{self, Fee},
    },
    case::Case,
    catalogue::eligibility::Rules,
    documents::DocumentKind,
    event::{Attributes, Period, Place, Plan, Statement, statement::Particular},
    money::Currency,
    refusal::Refusal,
    town::{Town, Unanswered},
};

const SUGGESTED_DATES: usize = 3;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PermitType {
    pub id: String,
    pub title: Text,
    #[serde(default)]
    pub description: Text,
    pub documents: Vec<DocumentKind>,
    #[serde(default)]
    pub documents_above: Vec<DocumentAbove>,
    #[serde(default)]
    pub must_state: Vec<Particular>,
    #[serde(default)]
    rules: Rules,
    fees: Vec<Fee>,
    #[serde(default)]
    refunds: Refunds,
    /// Overrides the town's `days_to_decide`.
    pub(crate) days_to_decide: Option<u16>,
    pub(crate) when_unanswered: Option<Unanswered>,
}

/// A document that is needed only where the event exceeds any of the limits below.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DocumentAbove {
    pub kind: DocumentKind,
    pub attendees: Option<u32>,
    pub area_m2: Option<i64>,
}

impl PermitType {
    /// How far from the wanted day other dates are looked for.
    pub const SEARCHED_DAYS: i32 = 366;

    pub fn prices(&self, currency: Currency, language: Language) -> Vec<Price> {
        self.fees.iter().map(|fee| Price::of(fee, currency, language)).collect()
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        let of_fees = self.fees.iter().map(|fee| &fee.description);
        [&self.title, &self.description].into_iter().chain(of_fees)
    }

    pub fn check_statement(&self, statement: Statement) -> Result<Statement, Refusal> {
        statement.checked(&self.must_state)
    }

    pub fn check_plan(&self, plan: &Plan, town: &Town, now: Timestamp) -> Result<(), Refusal> {
        let is_not_offered = plan.setup_days + plan.takedown_days > 0 && !self.has_setup_days();
        let not_offered = is_not_offered.then(|| phrase!("refusal.no-setup-days"));
        Refusal::if_any(self.rules.against_plan(plan, town, now).into_iter().chain(not_offered))
    }

    /// Set-up days are allowed only if this type limits or prices them. Otherwise anyone could keep
    /// a place for nothing.
    pub fn has_setup_days(&self) -> bool {
        match self.rules.max_setup_days {
            Some(most) => most > 0,
            None => self.fees.iter().any(Fee::is_for_setting_up),
        }
    }

    pub fn suits(&self, plan: &Plan, place: &Place) -> bool {
        self.has_room(plan, place.area_m2) && self.is_allowed_by(place.attributes)
    }

    /// The answer depends on no plan, so a search can work it out in advance.
    pub fn is_allowed_by(&self, attributes: &Attributes) -> bool {
        self.rules.against_attributes(&Place { area_m2: 0, attributes }).next().is_none()
    }

    /// Each rule that names a column of the register, with that name.
    pub fn rule_columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.rules.columns()
    }

    pub fn has_room(&self, plan: &Plan, area_m2: i64) -> bool {
        self.rules.against_size(plan, area_m2).next().is_none()
    }

    /// The only way to a [`Case`], so every case was eligible when it was opened.
    pub fn open_case(
        &self,
        plan: &Plan,
        place: &Place,
        town: &Town,
        now: Timestamp,
    ) -> Result<Case, Refusal> {
        let misfits = self.rules.against_place(plan, place).map(|misfit| misfit.as_reason(place));
        Refusal::both(self.check_plan(plan, town, now), Refusal::if_any(misfits))?;

        let is_exceeded = |above: &&DocumentAbove| {
            above.attendees.is_some_and(|most| plan.attendees > most)
                || above.area_m2.is_some_and(|most| place.area_m2 > most)
        };
        let for_its_size = self.documents_above.iter().filter(is_exceeded).map(|it| &it.kind);
        let bill = Bill {
            version: 1,
            currency: town.currency,
            lines: fees::assess(&self.fees, plan, place.area_m2, town),
            refunds: self.refunds,
            reason: None,
        };
        let pay_by = plan.deadline(town, now, town.days_to_pay);
        Ok(Case::open(self.documents.iter().chain(for_its_size), bill, pay_by))
    }

    /// The same hours on the nearest other days that are free and allowed, earliest first.
    pub fn nearest_free(
        &self,
        plan: &Plan,
        taken: &[Period],
        town: &Town,
        now: Timestamp,
    ) -> Vec<Plan> {
        let is_free = |plan: &Plan| {
            let held = plan.held(town);
            !taken.iter().any(|period| period.overlaps(&held))
        };
        let outwards = (1..=Self::SEARCHED_DAYS).flat_map(|days| [days, -days]);
        let mut found: Vec<_> = outwards
            .filter_map(|days| plan.moved_by(days, town))
            .filter(|moved| is_free(moved) && self.check_plan(moved, town, now).is_ok())
            .take(SUGGESTED_DATES)
            .collect();
        found.sort_by_key(|plan| plan.starts_at);
        found
    }

    /// The key that is wrong, and how to correct its value.
    pub(crate) fn fault(&self, currency: Currency) -> Option<(String, String)> {
        let Refunds { denied, withdrawn, withdrawn_after_approval, revoked } = self.refunds;
        let own = if self.documents.is_empty() {
            Some(("documents", "a permit type asks for at least one document"))
        } else if self.documents_above.iter().any(|it| (it.attendees, it.area_m2) == (None, None)) {
            Some(("documents_above", "give each one a size: attendees or area_m2"))
        } else if denied.max(withdrawn).max(withdrawn_after_approval).max(revoked) > 100 {
            Some(("refunds", "each is a percentage from 0 to 100"))
        } else {
            None
        };
        let of_rules =
            self.rules.fault().map(|(key, advice)| (format!("rules.{key}"), advice.into()));
        let of_fees = self.fees.iter().enumerate().find_map(|(position, fee)| {
            fee.fault(currency).map(|(key, advice)| (format!("fees.{position}.{key}"), advice))
        });
        own.map(|(key, advice)| (key.into(), advice.into())).or(of_rules).or(of_fees)
    }
}
