//! What a closure means for a case that it falls on: no money is asked for it, a clerk must say so
//! to approve it, and however it ends, the town keeps nothing.

use lasthop_db::{Reader, Transaction, sql};
use permit_rules::{Case, Refusal};

use crate::{
    applications::Application,
    calendar::{self, Booking},
    error::Result,
};

const CLOSED: &str = "The town has closed this place at that time";

/// Without those in spite of which a clerk has approved it.
pub async fn on(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Booking>> {
    let mut closures = calendar::closures_over(reader, application).await?;
    if !closures.is_empty() {
        let excepted: Vec<String> =
            sql("SELECT closure_id FROM closure_exceptions WHERE application_id = $1")
                .bind(&application.id)
                .all(reader, |row| row.get("closure_id"))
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

/// `is_meant` says whether the clerk has approved in spite of the closure with this id.
pub async fn approve_despite(
    transaction: &Transaction,
    application: &Application,
    is_meant: impl Fn(&str) -> bool,
) -> Result<()> {
    for closure in on(transaction, application).await? {
        if !is_meant(&closure.id) {
            let advice = "Cancel the booking, lift the closure, or say that you approve despite the closure.";
            return Err(Refusal::because(format!("{CLOSED}. {advice}")).into());
        }
        sql("INSERT INTO closure_exceptions (application_id, closure_id) VALUES ($1, $2)")
            .bind(&application.id)
            .bind(&closure.id)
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
