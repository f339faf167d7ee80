//! What a plan costs and needs at a place: in a new case, and when the plan changes.

use jiff::Timestamp;
use lasthop_wording::Language;

use super::{Catalogue, PermitType};
use crate::{
    billing::{Bill, BillLine, Price, Repricing, without_days},
    case::{Case, Offer},
    documents::{DocumentKind, distinct},
    event::{Area, Difference, Place, Plan},
    refusal::Refusal,
    town::Town,
    words::Value,
};

/// A plan at a place.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub plan: &'a Plan,
    pub place: Place<'a>,
}

impl PermitType {
    pub fn prices(&self, catalogue: &Catalogue, language: Language, now: Timestamp) -> Vec<Price> {
        let (town, title) =
            (&catalogue.town, |id: &str| Value::from(catalogue.claim_title(id, language)));
        self.tariff(town).prices(town.local(now).date(), language, title)
    }

    /// The only way to a [`Case`], so every case was eligible when it was opened. Gives the plan as
    /// the case has it.
    pub fn open_case(
        &self,
        Setting { plan, place }: Setting,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<(Plan, Case), Refusal> {
        let (town, wanted) = (&catalogue.town, self.completed(plan.clone()));
        let misfits = Refusal::if_any(self.against_place(&wanted, &place, town));
        let (plan, ()) = Refusal::both(self.adopt(wanted, town, now), misfits)?;

        let lines = self.tariff(town).assess(&plan, &place);
        let bill = Bill {
            version: 1,
            currency: town.currency,
            lines,
            refunds: self.refunds,
            reason: None,
        };
        let needed = self.needed(Setting { plan: &plan, place }, catalogue);
        let case = Case::open(&needed, bill, plan.deadline(town, now, town.days_to_pay));
        Ok((plan, case))
    }

    /// What was allowed once stays allowed, though the rules have changed or its notice has run. A
    /// clerk needs to give no notice.
    pub fn check_change(
        &self,
        [old, new]: [Setting; 2],
        is_by_a_clerk: bool,
        Catalogue { town, .. }: &Catalogue,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        let against = |Setting { plan, place }| {
            [self.against_plan(plan, town), self.against_place(plan, &place, town)].concat()
        };
        let (mut reasons, put_up_with) = (against(new), against(old));
        reasons.retain(|reason| !put_up_with.contains(reason));

        let Difference { dropped, mut added, .. } = Difference::between(old.plan, new.plan);
        added.retain(|it| dropped.iter().all(|old| old.day(town) != it.day(town)));
        let next = old.plan.occasions().find(|it| it.starts_at > now).map(|it| it.day(town));
        let announced = if is_by_a_clerk { Some(town.local(now).date()) } else { next };
        reasons.extend(self.rules.against_notice(new.plan, &added, announced, town, now));
        Refusal::if_any(reasons)
    }

    /// `billed` is the plan that stands, and `in_hand` that of any open change, or else the same.
    pub fn offer_change(
        &self,
        case: &Case,
        [billed, in_hand, new]: [Setting; 3],
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Offer {
        let [before, after] = [in_hand, new].map(|it| self.needed(it, catalogue));
        let only_in = |one: &[DocumentKind], other: &[DocumentKind]| {
            distinct(one.iter().filter(|kind| !other.contains(kind)))
        };
        Offer {
            lines: self.repriced(case, [billed, new], &catalogue.town, now),
            now_needed: only_in(&after, &before),
            no_longer_needed: only_in(&before, &after),
        }
    }

    /// For a change that is about to count. The days since it was asked for were used under the old
    /// permit, so they keep its price. That never asks for more than has been paid.
    pub fn priced_as_of(
        &self,
        case: Case,
        settings: [Setting; 2],
        town: &Town,
        now: Timestamp,
    ) -> Case {
        case.with_paid_lines(self.repriced(&case, settings, town, now)).unwrap_or(case)
    }

    /// `old` is the plan that stands.
    fn repriced(
        &self,
        case: &Case,
        [old, new]: [Setting; 2],
        town: &Town,
        now: Timestamp,
    ) -> Vec<BillLine> {
        let tariff = self.tariff(town);
        let whole = [old, new].map(|it| tariff.assess(it.plan, &it.place));
        let past = [old, new].map(|it| {
            let past = it.plan.on_the_past_of(old.plan, town, now);
            past.map(|plan| tariff.assess_use(&plan, &it.place)).unwrap_or_default()
        });
        Repricing { whole, past }.lines(&case.as_it_stands().quote().lines, town)
    }

    fn needed(&self, Setting { plan, place }: Setting, catalogue: &Catalogue) -> Vec<DocumentKind> {
        let area = plan.area.filter(|_| plan.is_shared).unwrap_or(Area::whole(place.area_m2));
        let for_its_size = self.documents_above.iter().filter(|above| {
            above.attendees.is_some_and(|most| plan.attendees > most)
                || above.area_m2.is_some_and(|most| area > Area::whole(most))
        });
        let proofs = plan.claims.iter().filter_map(|id| catalogue.claims.get(id));
        let all = self.documents.iter().chain(for_its_size.map(|it| &it.kind));
        distinct(all.chain(proofs.flat_map(|claim| &claim.documents)))
    }
}

impl Catalogue {
    /// The case once the town has cancelled those days of `old` that `left` lacks.
    pub fn with_fewer_occasions(
        &self,
        permit_type: &str,
        case: &Case,
        old: Setting,
        left: &Plan,
    ) -> Case {
        let settings = [old, Setting { plan: left, ..old }];
        let permit = self.permit_type(permit_type).ok();
        // An occasion that is cancelled was not used, though its day may have passed.
        let repriced =
            permit.map(|it| it.repriced(case, settings, &self.town, Timestamp::UNIX_EPOCH));
        let [all, still] = [old.plan, left].map(|plan| plan.days(&self.town).len());
        let counts = [all.saturating_sub(still), all];
        case.with_lower_bill(without_days(&case.quote().lines, repriced, counts, &self.town))
    }
}
