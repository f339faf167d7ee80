//! What a request for a change would do to an application.

use jiff::Timestamp;
use permit_rules::{Case, Catalogue, Cents, Difference, Refusal, Revision, refusal};

use crate::model::{
    amendment::Wanted, application::Application, history::Change, ids::ParcelId, parcel::Parcel,
};

#[derive(Default, PartialEq)]
pub struct ChangeRequest {
    pub revision: Revision,
    pub parcel_id: Option<ParcelId>,
}

/// What someone has seen before they confirmed, where they were shown anything.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    pub revision: Option<i64>,
    /// Of the new bill.
    pub total: Option<Cents>,
}

pub struct Proposal {
    pub wanted: Wanted,
    /// From the plan that stands.
    pub difference: Difference,
    pub case: Case,
    pub step: Change,
}

impl Proposal {
    /// `None` if the application has that plan already, or awaits it. The parcels are the one that
    /// stands, the one in hand and the one that is wanted. A clerk's own change needs no further approval, unless it
    /// adds to one that the citizen has asked for.
    pub fn new(
        application: &Application,
        revision: &Revision,
        [standing, from, to]: [&Parcel; 3],
        is_by_a_clerk: bool,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<Option<Self>, Refusal> {
        let (Application { case, .. }, town) = (application, &catalogue.town);
        application.refuse_if_erased()?;
        case.may_change()?;
        let in_hand = application.in_hand().0;
        // A date that the last change gave up may be named again, as when a call is repeated.
        let given_up = application.amendment.iter().flat_map(|it| it.difference.dropped.clone());
        revision.check_left_out(in_hand.occasions().chain(given_up), town)?;
        let plan = revision.of(in_hand, town, now)?;
        if (&plan, &to.parcel_id) == application.in_hand() {
            return Ok(None);
        }
        let is_for_every_date = to.parcel_id != from.parcel_id
            || (plan.area, plan.attendees) != (in_hand.area, in_hand.attendees);
        if is_for_every_date && in_hand.is_repeated() && revision.is_for_one_date() {
            return Err(refusal!("refusal.for-every-date"));
        }
        let mut difference = Difference::between(&application.plan, &plan);
        let is_elsewhere = to.parcel_id != application.parcel_id;
        difference.place = is_elsewhere.then(|| [application.place.clone(), to.name.clone()]);
        let place = if is_elsewhere { &to.name } else { &application.place }.clone();
        let wanted = Wanted { plan, parcel_id: to.parcel_id.clone(), place };
        if difference.is_nothing() {
            let (case, step) = (case.unchanged(), Change::NewPlanWithdrawn);
            return Ok(Some(Self { wanted, difference, case, step }));
        }

        let permit = catalogue.permit_type(&application.permit_type);
        let permit = permit.map_err(|_| refusal!("refusal.no-longer-issued"))?;
        let settings = [(&application.plan, standing), (in_hand, from), (&wanted.plan, to)];
        let settings = settings.map(|(plan, parcel)| parcel.setting(plan));
        let until = difference.matters_from(&application.plan, town, now)?;
        permit.check_change([settings[1], settings[2]], is_by_a_clerk, catalogue, now)?;
        let awaits_a_clerk = case.has_an_undecided_change();
        let mut case = case.change(permit.offer_change(case, settings, catalogue, now), until)?;
        if is_by_a_clerk && !awaits_a_clerk {
            case = case.approve_change("");
        }
        let step = match case.is_changing() && case.with_change_made().is_none() {
            true => Change::NewPlanAsked { difference: difference.clone() },
            false => Change::PlanChanged { difference: difference.clone() },
        };
        Ok(Some(Self { wanted, difference, case, step }))
    }
}
