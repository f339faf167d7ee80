//! What a closure means for a case that it falls on: no money is asked for it, a clerk must say so
//! to approve it, and however it ends, the town keeps nothing.

use jiff::Timestamp;
use lasthop_db::{Reader, Transaction};
use permit_rules::{Case, phrase};

use crate::{
    cases::holds,
    model::{
        action::Despite,
        application::Application,
        booking::{Booking, Holder},
        error::{Result, refuse},
    },
    store::{approved_despite, bookings},
};

/// The closures on the land and the time that the application holds, except those in spite of which
/// a clerk has approved it.
pub async fn on(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Booking>> {
    let mut closures = bookings::around_hold(reader, &application.id).await?;
    closures.retain(Booking::is_closure);
    without_approved(reader, application, closures).await
}

pub async fn is_closed(reader: &Reader, application: &Application) -> lasthop_db::Result<bool> {
    Ok(!on(reader, application).await?.is_empty())
}

pub async fn refuse_money_if_closed(reader: &Reader, application: &Application) -> Result<()> {
    if is_closed(reader, application).await? {
        return refuse(phrase!("refusal.closed-no-money"));
    }
    Ok(())
}

/// What stands in the way of an approval: the closures on the application, then the holds that
/// clash with it.
pub async fn obstacles(
    reader: &Reader,
    application: &Application,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    let overlapping = bookings::around_hold(reader, &application.id).await?;
    let (closures, holds) = overlapping.into_iter().partition(Booking::is_closure);
    let mut obstacles = without_approved(reader, application, closures).await?;
    obstacles.extend(holds::against_among(reader, &application.booking_id(), holds, now).await?);
    Ok(obstacles)
}

/// Records that the approval overrides each obstacle. Refuses if the clerk has not said so of one.
pub async fn approve_despite(
    transaction: &Transaction,
    application: &Application,
    despite: &Despite,
    now: Timestamp,
) -> Result<()> {
    for Booking { id, holder, .. } in obstacles(transaction, application, now).await? {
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
) -> lasthop_db::Result<Case> {
    let gives_up_the_place =
        application.case.status().holds_the_place() && !next.status().holds_the_place();
    let is_waived = gives_up_the_place && is_closed(reader, application).await?;
    Ok(if is_waived { next.at_the_towns_cost() } else { next })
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
