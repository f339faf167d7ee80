//! Raises the event that tells subscribers of a change.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::random_id;

use crate::{
    model::{event::EventId, report::Report},
    store::{
        events, subscriptions,
        webhooks::{self, NewWebhook},
    },
};

/// Adds the event, and a webhook for each subscriber, to the transaction that made the change.
pub async fn publish(transaction: &Transaction, report: &Report, now: Timestamp) -> Result<()> {
    let subscribers =
        subscriptions::of_application(transaction, &report.application_id, now).await?;
    let id = EventId::from(random_id("evt"));
    let position = events::add(transaction, &id, report, now).await?;
    let (reference, status) = (report.reference.clone(), report.status);
    transaction
        .after_commit(move || tracing::info!(event = id.as_str(), reference, %status, "raised"));
    let new = subscribers.iter().map(|(subscription, origin)| NewWebhook {
        subscription,
        origin,
        position,
    });
    webhooks::add(transaction, new.collect(), now).await
}
