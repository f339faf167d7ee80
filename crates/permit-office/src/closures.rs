//! What a closure means for a case that it falls on: no money is asked for it, a clerk must say so
//! to approve it, and however it ends, the town keeps nothing.

use jiff::Timestamp;
use lasthop_db::{Reader, Transaction, sql};
use permit_rules::{Case, Refusal};

use crate::{
    applications::Application,
    calendar::{self, Booking, Holder},
    error::{Result, refuse},
};

const CLOSED: &str = "The town has closed this place at that time";

/// Without those in spite of which a clerk has approved it.
pub async fn on(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Booking>> {
    let mut closures = calendar::closures_over(reader, application).await?;
    if !closures.is_empty() {
        let excepted: Vec<String> =
            sql("SELECT booking_id FROM approved_despite WHERE application_id = $1")
                .bind(&application.id)
                .all(reader, |row| row.get("booking_id"))
                .await?;
        closures.retain(|closure| !excepted.contains(&closure.id));
    }
    Ok(closures)
}

pub async fn refuse_money_if_closed(reader: &Reader, application: &Application) -> Result<()> {
    let advice = || {
        format!(
            "{CLOSED}, so nothing is to be agreed or paid. Wait to hear from the office, or withdraw at no cost."
        )
    };
    Ok(Refusal::if_any(on(reader, application).await?.first().map(|_| advice()))?)
}

/// The closures on it, and the holds that clash with it.
pub async fn obstacles(
    reader: &Reader,
    application: &Application,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    let mut obstacles = on(reader, application).await?;
    if let Some(held) = Booking::find(reader, &application.id).await? {
        obstacles.extend(calendar::holds_against(reader, &held, now).await?);
    }
    Ok(obstacles)
}

/// `is_meant` says whether the clerk has approved in spite of the obstacle with this id.
pub async fn approve_despite(
    transaction: &Transaction,
    application: &Application,
    is_meant: impl Fn(&str) -> bool,
    now: Timestamp,
) -> Result<()> {
    for Booking { id, holder, .. } in obstacles(transaction, application, now).await? {
        if !is_meant(&id) {
            return refuse(match holder {
                Holder::Closure { .. } => format!(
                    "{CLOSED}. Cancel the booking, lift the closure, or say that you approve despite the closure."
                ),
                Holder::Application { reference } => format!(
                    "{reference} holds the same land at that time. Cancel one of the two, or approve as you would despite a closure."
                ),
            });
        }
        sql("INSERT INTO approved_despite (application_id, booking_id) VALUES ($1, $2) ON CONFLICT DO NOTHING")
            .bind(&application.id)
            .bind(id)
            .run(transaction)
            .await?;
    }
    Ok(())
}

/// `next` is the step that the application is about to take.
pub async fn ending(
    reader: &Reader,
    application: &Application,
    next: Case,
) -> lasthop_db::Result<Case> {
    let gives_up_the_place =
        application.case.status().holds_the_place() && !next.status().holds_the_place();
    let is_closed = gives_up_the_place && !on(reader, application).await?.is_empty();
    Ok(if is_closed { next.at_the_towns_cost() } else { next })
}
