//! The bulletins that are still being told. All of this is under their subscription's lock.

use lasthop_db::{FromRow, NewJob, Reader, Result, Transaction, sql};

use super::queues::FAN_OUTS;
use crate::model::{
    bulletin::{Bulletin, FanOutId},
    ids::{SubscriptionId, WatchId},
    new_event::NewEvent,
    source::SourceName,
};

const LANE: &str = "all";

#[derive(FromRow)]
pub struct FanOut {
    pub id: FanOutId,
    pub source: SourceName,
    /// For [`Bulletin::read`].
    pub bulletin: String,
    pub told_up_to: Option<WatchId>,
}

/// Stores each bulletin after those that its subscription has, and queues their jobs.
pub async fn add(
    transaction: &Transaction,
    bulletins: &[(&SubscriptionId, Bulletin<&NewEvent>)],
) -> Result<()> {
    let texts = bulletins.iter().map(|(_, it)| serde_json::to_string(it).expect("it serialises"));
    let query = sql("INSERT INTO fan_outs (subscription_id, bulletin) VALUES ($1, $2)")
        .on_postgres(
            "INSERT INTO fan_outs (subscription_id, bulletin) SELECT * FROM unnest($1, $2)",
        )
        .bind_each(bulletins.iter().map(|(subscription, _)| subscription))
        .bind_each(texts);
    query.execute(transaction).await?;
    let mut jobs = Vec::new();
    for (subscription, bulletin) in bulletins {
        let (lane, subject) = (LANE.to_owned(), subscription.to_string());
        jobs.push(NewJob { lane, subject, due_at: bulletin.at });
    }
    FAN_OUTS.add_all(transaction, jobs).await
}

pub async fn oldest(reader: &Reader, subscription: &SubscriptionId) -> Result<Option<FanOut>> {
    sql("SELECT fan_outs.id, source, bulletin, told_up_to
         FROM fan_outs JOIN subscriptions ON subscriptions.id = subscription_id
         WHERE subscription_id = $1 ORDER BY fan_outs.id LIMIT 1")
    .bind(subscription)
    .optional(reader)
    .await
}

pub async fn set_told_up_to(transaction: &Transaction, id: FanOutId, last: &WatchId) -> Result<()> {
    let update = sql("UPDATE fan_outs SET told_up_to = $1 WHERE id = $2");
    update.bind(last).bind(id).execute(transaction).await
}

pub async fn delete(transaction: &Transaction, id: FanOutId) -> Result<()> {
    sql("DELETE FROM fan_outs WHERE id = $1").bind(id).execute(transaction).await
}
