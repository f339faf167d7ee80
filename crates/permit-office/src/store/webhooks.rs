//! Webhooks that their subscriber has not acknowledged, and that we have not given up on.

use jiff::Timestamp;
use lasthop_db::{NewJob, Reader, Result, Transaction, sql};
use lasthop_serve::tokens::random_id;

use super::queues::WEBHOOKS;
use crate::model::{
    cursor::Position,
    ids::SubscriptionId,
    webhook::{PendingWebhook, WebhookId},
};

pub struct NewWebhook<'a> {
    pub subscription: &'a SubscriptionId,
    /// The origin of the subscription's URL, which is the lane of the webhook's job.
    pub origin: &'a str,
    pub position: Position,
}

/// Adds the webhooks and their jobs.
pub async fn add(
    transaction: &Transaction,
    new: Vec<NewWebhook<'_>>,
    now: Timestamp,
) -> Result<()> {
    let job =
        |it: &NewWebhook| NewJob { lane: it.origin.into(), subject: random_id("msg"), due_at: now };
    let jobs = Vec::from_iter(new.iter().map(job));
    sql("INSERT INTO webhooks (id, subscription_id, position) VALUES ($1, $2, $3)")
        .on_postgres(
            "INSERT INTO webhooks (id, subscription_id, position) SELECT * FROM unnest($1, $2, $3)",
        )
        .bind_each(jobs.iter().map(|it| &it.subject))
        .bind_each(new.iter().map(|it| it.subscription))
        .bind_each(new.iter().map(|it| it.position))
        .execute(transaction)
        .await?;
    WEBHOOKS.add_all(transaction, jobs).await
}

/// In no set order. A webhook whose subscription has been deleted is gone with it.
pub async fn find(reader: &Reader, ids: &[WebhookId]) -> Result<Vec<PendingWebhook>> {
    macro_rules! select {
        ($condition:literal) => {
            concat!(
                "SELECT events.*, webhooks.id AS webhook_id, subscription_id, principal, url, secret,
                     old_secret, old_secret_until, expires_at,
                     (SELECT MIN(position) FROM webhooks AS other WHERE other.subscription_id = subscriptions.id) AS oldest_pending
                 FROM webhooks
                 JOIN subscriptions ON subscriptions.id = webhooks.subscription_id
                 JOIN events ON events.position = webhooks.position WHERE ",
                $condition
            )
        };
    }
    let query = sql(select!("webhooks.id = $1")).on_postgres(select!("webhooks.id = ANY($1)"));
    query.keyed().bind_each(ids).all(reader).await
}

pub async fn oldest_pending(
    reader: &Reader,
    subscription: &SubscriptionId,
) -> Result<Option<Position>> {
    sql("SELECT MIN(position) AS position FROM webhooks WHERE subscription_id = $1")
        .keyed()
        .bind(subscription)
        .one(reader)
        .await
}

pub async fn delete(transaction: &Transaction, ids: &[WebhookId]) -> Result<()> {
    sql("DELETE FROM webhooks WHERE id = $1")
        .on_postgres("DELETE FROM webhooks WHERE id = ANY($1)")
        .bind_each(ids)
        .execute(transaction)
        .await
}
