//! Raises the event that tells subscribers of a change.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::random_id;

use crate::{
    model::{event::EventId, report::Report},
    store::{events, subscriptions, webhooks},
};

/// Adds the event, and a webhook for each subscriber, to the transaction that made the change.
pub async fn publish(transaction: &Transaction, report: &Report, now: Timestamp) -> Result<()> {
    let id = EventId::from(random_id("evt"));
    let position = events::add(transaction, &id, report, now).await?;
    tracing::info!(event = id.as_str(), reference = report.reference, status = %report.status, "raised");
    for (subscription, origin) in
        subscriptions::of_application(transaction, &report.application_id, now).await?
    {
        webhooks::add(transaction, &subscription, &origin, position, now).await?;
    }
    Ok(())
}
