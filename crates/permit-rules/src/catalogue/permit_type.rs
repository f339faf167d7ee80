//! One kind of permit, and what it asks of an applicant.

use jiff::Timestamp;
use lasthop_wording::Text;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{eligibility::Rules, misfit::Misfit};
use crate::{
    billing::{Fee, LaterMinimum, Refunds, Tariff},
    documents::DocumentKind,
    event::{
        Area, Attributes, Place, Plan, Statement, plan::read_attendees, statement::Particular,
    },
    money::Currency,
    refusal::Refusal,
    town::{Town, Unanswered},
    words::{self, Phrase},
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
    /// It takes the area that the applicant states, and leaves the rest of the parcel to others.
    #[serde(default)]
    pub shared: bool,
    /// For an applicant who states none.
    pub usual_area_m2: Option<f64>,
    #[serde(default)]
    pub(super) rules: Rules,
    pub(super) fees: Vec<Fee>,
    minimum_fee: Option<f64>,
    #[serde(default)]
    later_minimum_fees: Vec<LaterMinimum>,
    #[serde(default)]
    whole_m2: bool,
    #[serde(default)]
    pub(super) refunds: Refunds,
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

    /// The rules that apply, by their names in the catalogue.
    pub fn rules(&self) -> Map<String, Value> {
        let Value::Object(mut rules) = json!(self.rules) else { return Map::new() };
        rules.retain(|_, rule| ![json!(null), json!(0), json!({})].contains(rule));
        rules
    }

    pub fn needs_area(&self) -> bool {
        self.shared || self.rules.counts_used_area() || self.fees.iter().any(Fee::is_by_area)
    }

    /// Nobody attends a skip or a scaffold.
    pub fn needs_attendees(&self) -> bool {
        !self.shared
            || self.rules.counts_attendees()
            || self.fees.iter().any(Fee::is_by_attendee)
            || self.documents_above.iter().any(|it| it.attendees.is_some())
    }

    pub fn may_repeat(&self) -> bool {
        self.rules.max_occasions != Some(1)
    }

    /// Set-up days are allowed only if this type limits or prices them. Otherwise anyone could keep
    /// a place for nothing.
    pub fn has_setup_days(&self) -> bool {
        match self.rules.max_setup_days {
            Some(most) => most > 0,
            None => self.fees.iter().any(Fee::is_for_setting_up),
        }
    }

    /// The names of the claims that bear on its fees.
    pub fn claims(&self) -> Vec<&str> {
        let mut claims = Vec::from_iter(self.fees.iter().filter_map(|fee| fee.only_if.as_deref()));
        claims.sort_unstable();
        claims.dedup();
        claims
    }

    pub fn check_statement(&self, statement: Statement) -> Result<Statement, Refusal> {
        statement.checked(&self.must_state)
    }

    /// The plan as a new application for this permit has it, if that is allowed.
    pub fn adopt(&self, mut plan: Plan, town: &Town, now: Timestamp) -> Result<Plan, Refusal> {
        plan = self.completed(plan);
        let (offered, typed) = (self.claims(), std::mem::take(&mut plan.claims));
        let is_same = |own: &str, typed: &str| own.eq_ignore_ascii_case(typed.trim());
        let claimed = offered.iter().filter(|own| typed.iter().any(|typed| is_same(own, typed)));
        plan.claims = claimed.map(|&it| it.to_owned()).collect();
        let is_unknown = !typed.iter().all(|typed| offered.iter().any(|own| is_same(own, typed)));
        let unknown = is_unknown.then(|| match offered[..] {
            [] => phrase!("refusal.no-claims"),
            _ => phrase!("refusal.no-such-claim", known = words::Value::from_iter(offered)),
        });
        let occasions = Vec::from_iter(plan.occasions());
        let notice = self.rules.against_notice(&plan, &occasions, None, town, now);
        Refusal::if_any(notice.into_iter().chain(self.against_plan(&plan, town)).chain(unknown))?;
        Ok(plan)
    }

    /// With what the catalogue says of it.
    pub fn completed(&self, mut plan: Plan) -> Plan {
        plan.is_shared = self.shared;
        plan.area = plan.area.or_else(|| Area::read(self.usual_area_m2?).ok());
        plan
    }

    pub(super) fn against_plan(&self, plan: &Plan, town: &Town) -> Vec<Phrase> {
        let mut reasons = self.rules.against_plan(plan, town);
        if plan.setup_days + plan.takedown_days > 0 && !self.has_setup_days() {
            reasons.push(phrase!("refusal.no-setup-days"));
        }
        if plan.area.is_none() && self.needs_area() {
            reasons.push(phrase!("refusal.needs-area"));
        }
        if self.needs_attendees() {
            reasons.extend(
                read_attendees(plan.attendees.into()).err().into_iter().flat_map(|it| it.reasons),
            );
        }
        reasons
    }

    pub(super) fn against_place(&self, plan: &Plan, place: &Place, town: &Town) -> Vec<Phrase> {
        let misfits =
            self.rules.against_size(plan, place).chain(self.against_attributes(place, town));
        misfits.map(|misfit| misfit.as_reason(place)).collect()
    }

    fn against_attributes(&self, place: &Place, town: &Town) -> Vec<Misfit<'_>> {
        let unknown = self.rule_columns().filter(|(_, name)| !place.is_a_column(name));
        let mut unknown = Vec::from_iter(unknown.map(|(_, name)| name));
        unknown.dedup();
        let is_unpriced = unknown.is_empty() && !self.tariff(town).has_a_price_for(place);
        let misfits = self.rules.against_attributes(place);
        let misfits = misfits.chain(unknown.into_iter().map(Misfit::UnknownColumn));
        misfits.chain(is_unpriced.then_some(Misfit::Unpriced)).collect()
    }

    /// The answer depends on no plan, so a search can work it out in advance.
    pub fn is_allowed_by(&self, attributes: &Attributes, town: &Town) -> bool {
        self.against_attributes(&Place::new(0, attributes), town).is_empty()
    }

    /// It looks at the place's sizes only.
    pub fn has_room(&self, plan: &Plan, place: &Place) -> bool {
        self.rules.against_size(plan, place).next().is_none()
    }

    /// Each rule or fee that names a column of the register, with that name.
    pub fn rule_columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let of_fees = self.fees.iter().flat_map(|fee| fee.only_on.keys());
        self.rules.columns().chain(of_fees.map(|name| ("a fee", name.as_str())))
    }

    /// The same hours on the nearest other days that are free and allowed, earliest first.
    pub fn nearest_free(
        &self,
        plan: &Plan,
        is_free: impl Fn(&Plan) -> bool,
        town: &Town,
        now: Timestamp,
    ) -> Vec<Plan> {
        let outwards = (1..=Self::SEARCHED_DAYS).flat_map(|days| [days, -days]);
        let mut found: Vec<_> = outwards
            .filter_map(|days| plan.moved_by(days, town))
            .filter(is_free)
            .filter_map(|moved| self.adopt(moved, town, now).ok())
            .take(SUGGESTED_DATES)
            .collect();
        found.sort_by_key(Plan::starts_at);
        found
    }

    pub(super) fn tariff<'a>(&'a self, town: &'a Town) -> Tariff<'a> {
        let Self { fees, minimum_fee, later_minimum_fees, whole_m2, .. } = self;
        Tariff {
            fees,
            minimum: *minimum_fee,
            later_minimums: later_minimum_fees,
            whole_m2: *whole_m2,
            town,
        }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        let of_fees = self.fees.iter().map(|fee| &fee.description);
        [&self.title, &self.description].into_iter().chain(of_fees)
    }

    /// The key that is wrong, and how to correct its value.
    pub(crate) fn fault(&self, currency: Currency) -> Option<(String, String)> {
        let Refunds { denied, withdrawn, withdrawn_after_approval, revoked } = self.refunds;
        let (is_odd, later) =
            (|amount| currency.exactly(amount).is_none(), &self.later_minimum_fees);
        let form = currency.form().to_string();
        let faults = [
            (
                self.documents.is_empty(),
                "documents",
                "a permit type asks for at least one document",
            ),
            (
                self.documents_above.iter().any(|it| (it.attendees, it.area_m2) == (None, None)),
                "documents_above",
                "give each one a size: attendees or area_m2",
            ),
            (
                denied.max(withdrawn).max(withdrawn_after_approval).max(revoked) > 100,
                "refunds",
                "each is a percentage from 0 to 100",
            ),
            (
                self.usual_area_m2.is_some_and(|m2| Area::read(m2).is_err()),
                "usual_area_m2",
                "expected square metres, such as 9",
            ),
            (self.minimum_fee.is_some_and(is_odd), "minimum_fee", &form),
            (later.iter().any(|it| is_odd(it.amount)), "later_minimum_fees", &form),
            (
                !later.is_sorted_by(|one, next| one.from < next.from),
                "later_minimum_fees",
                "list them by their days, the earliest first",
            ),
        ];
        let own =
            faults.into_iter().find_map(|(holds, key, advice)| holds.then_some((key, advice)));
        let of_rules =
            self.rules.fault().map(|(key, advice)| (format!("rules.{key}"), advice.into()));
        let of_fees = self.fees.iter().enumerate().find_map(|(position, fee)| {
            fee.fault(currency).map(|(key, advice)| (format!("fees.{position}.{key}"), advice))
        });
        own.map(|(key, advice)| (key.into(), advice.into())).or(of_rules).or(of_fees)
    }
}
