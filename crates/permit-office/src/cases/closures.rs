//! What a closure means for a case that it falls on: a clerk must say so to approve it. If it falls
//! on all of the plan, no money is asked for the case, and however that ends, the town keeps nothing.

use jiff::Timestamp;
use lasthop_db::{Reader, Transaction};
use permit_rules::{Case, Period, Plan, Town, phrase};

use crate::{
    cases::holds,
    model::{
        action::Despite,
        application::Application,
        booking::{Booking, Holder},
        error::{Result, refuse},
        ids::ParcelId,
    },
    store::approved_despite,
};

/// The closures on a plan, except those in spite of which a clerk has approved it.
pub struct Closures {
    pub all: Vec<Booking>,
    /// The plan's occasions, or days, that they fall on.
    pub occasions: Vec<Period>,
    /// Whether those are all of it.
    pub is_whole: bool,
}

/// Those on the plan that the application has in hand.
pub async fn on(
    reader: &Reader,
    application: &Application,
    town: &Town,
) -> lasthop_db::Result<Closures> {
    on_plan(reader, application, application.in_hand(), town).await
}

/// Those on the plan that stands, whatever change is open.
pub async fn on_what_stands(
    reader: &Reader,
    application: &Application,
    town: &Town,
) -> lasthop_db::Result<Closures> {
    on_plan(reader, application, (&application.plan, &application.parcel_id), town).await
}

pub async fn is_closed(
    reader: &Reader,
    application: &Application,
    town: &Town,
) -> lasthop_db::Result<bool> {
    Ok(on(reader, application, town).await?.is_whole)
}

pub async fn refuse_money_if_closed(
    reader: &Reader,
    application: &Application,
    town: &Town,
) -> Result<()> {
    if is_closed(reader, application, town).await? {
        return refuse(phrase!("refusal.closed-no-money"));
    }
    Ok(())
}

/// What stands in the way of an approval: the closures on the application, then the holds that
/// clash with it.
pub async fn obstacles(
    reader: &Reader,
    application: &Application,
    town: &Town,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    let overlapping = around(reader, application, application.in_hand(), town).await?;
    let (closures, holds) = overlapping.into_iter().partition(Booking::is_closure);
    let mut obstacles = without_approved(reader, application, closures).await?;
    for hold in holds::against_among(reader, &application.booking_id(), holds, now).await? {
        obstacles.extend(Some(hold).filter(|hold| obstacles.iter().all(|it| it.id != hold.id)));
    }
    Ok(obstacles)
}

/// Records that the approval overrides each obstacle. Refuses if the clerk has not said so of one.
pub async fn approve_despite(
    transaction: &Transaction,
    application: &Application,
    despite: &Despite,
    town: &Town,
    now: Timestamp,
) -> Result<()> {
    for Booking { id, holder, .. } in obstacles(transaction, application, town, now).await? {
        if !despite.covers(&id) {
            return refuse(match holder {
                Holder::Closure { .. } => phrase!("refusal.approving-a-closed-place"),
                Holder::Application { reference } => {
                    phrase!("refusal.approving-a-clash", reference)
                }
            });
        }
        approved_despite::insert(transaction, &application.id, &id).await?;
    }
    Ok(())
}

/// `next` is the step that the application is about to take. If that gives up a closed place, the
/// town keeps none of the money.
pub async fn waive_fees_if_closed(
    reader: &Reader,
    application: &Application,
    next: Case,
    town: &Town,
) -> lasthop_db::Result<Case> {
    let is_waived = !next.status().holds_the_place()
        && on_what_stands(reader, application, town).await?.is_whole;
    Ok(if is_waived { next.at_the_towns_cost() } else { next })
}

async fn on_plan(
    reader: &Reader,
    application: &Application,
    (plan, parcel_id): (&Plan, &ParcelId),
    town: &Town,
) -> lasthop_db::Result<Closures> {
    let mut closures = around(reader, application, (plan, parcel_id), town).await?;
    closures.retain(Booking::is_closure);
    let all = without_approved(reader, application, closures).await?;
    let occasions = plan.lost(|held| all.iter().any(|it| it.period.overlaps(held)), town);
    Ok(Closures { is_whole: plan.without(&occasions).is_none(), occasions, all })
}

/// Empty if the application holds no place.
async fn around(
    reader: &Reader,
    application: &Application,
    (plan, parcel_id): (&Plan, &ParcelId),
    town: &Town,
) -> lasthop_db::Result<Vec<Booking>> {
    if !application.case.status().holds_the_place() {
        return Ok(Vec::new());
    }
    holds::excluded_by(reader, parcel_id, &plan.occupations(town)).await
}

async fn without_approved(
    reader: &Reader,
    application: &Application,
    mut closures: Vec<Booking>,
) -> lasthop_db::Result<Vec<Booking>> {
    if !closures.is_empty() {
        let approved = approved_despite::obstacles(reader, &application.id).await?;
        closures.retain(|closure| !approved.contains(&closure.id));
    }
    Ok(closures)
}
