//! What a citizen means to apply for, before they have chosen a place.

use jiff::Timestamp;
use lasthop_db::FromRow;
use permit_rules::{
    Area, Case, Catalogue, PermitType, Phrase, Plan, Refusal, Repeats, Statement, Town, phrase,
};
use serde::Serialize;

use crate::model::parcel::Parcel;

#[derive(Serialize, FromRow)]
pub struct Draft {
    pub permit_type: String,
    #[row(json)]
    pub plan: Plan,
    #[row(json)]
    pub statement: Statement,
}

/// A draft that passed every check for one parcel.
pub struct Eligible<'a> {
    pub permit: &'a PermitType,
    pub draft: Draft,
    pub parcel: Parcel,
    pub case: Case,
}

impl Draft {
    /// A refusal gives every reason at once, including why the plan could not be read.
    pub fn checked(
        permit_type: &str,
        plan: Result<Plan, Refusal>,
        statement: Statement,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<Self, Refusal> {
        let (plan, statement) = match catalogue.permit_type(permit_type) {
            Ok(permit) => Refusal::both(
                plan.and_then(|plan| permit.adopt(plan, &catalogue.town, now)),
                permit.check_statement(statement),
            ),
            Err(unknown) => Refusal::both(Err(unknown), plan.map(|_| statement)),
        }?;
        Ok(Self { permit_type: catalogue.permit_type(permit_type)?.id.clone(), plan, statement })
    }
}

/// Why a citizen with these unfinished cases may hold no further place, if that is so.
pub fn too_many_holds(unfinished: &[Case], town: &Town) -> Option<Phrase> {
    let most = town.max_unpaid_holds;
    let unpaid = unfinished.iter().filter(|case| case.pay_by().is_some()).count();
    (unpaid >= most as usize).then(|| phrase!("refusal.too-many-holds", most, unpaid))
}

/// `first` with what else the applicant has stated. A refusal gives every reason.
pub fn whole_plan(
    first: Result<Plan, Refusal>,
    repeats: &Repeats,
    area_m2: Option<f64>,
    claims: Vec<String>,
    town: &Town,
) -> Result<Plan, Refusal> {
    let repeated = first.and_then(|first| repeats.of(&first, town));
    let (mut plan, area) = Refusal::both(repeated, area_m2.map(Area::read).transpose())?;
    (plan.area, plan.claims) = (area, claims);
    Ok(plan)
}
