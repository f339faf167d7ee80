//! Webhooks that their subscriber has not acknowledged, and that we have not given up on.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::random_id;

use super::queues::WEBHOOKS;
use crate::model::{
    cursor::Position,
    ids::SubscriptionId,
    webhook::{PendingWebhook, WebhookId},
};

/// Adds the webhook and its job, whose lane is the `origin` of the subscription's URL.
pub async fn add(
    transaction: &Transaction,
    subscription: &SubscriptionId,
    origin: &str,
    position: Position,
    now: Timestamp,
) -> Result<()> {
    let id = random_id("msg");
    sql("INSERT INTO webhooks (id, subscription_id, position) VALUES ($1, $2, $3)")
        .bind(&id)
        .bind(subscription)
        .bind(position)
        .execute(transaction)
        .await?;
    WEBHOOKS.add(transaction, origin, &id, now).await
}

/// `None` if the webhook's subscription has ended.
pub async fn find(
    reader: &Reader,
    id: &WebhookId,
    now: Timestamp,
) -> Result<Option<PendingWebhook>> {
    sql("SELECT events.*, subscription_id, principal, url, secret, old_secret, old_secret_until
             FROM webhooks
             JOIN subscriptions ON subscriptions.id = webhooks.subscription_id
             JOIN events ON events.position = webhooks.position
             WHERE webhooks.id = $1 AND expires_at > $2")
    .keyed()
    .bind(id)
    .bind(now)
    .optional(reader)
    .await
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

pub async fn delete(transaction: &Transaction, id: &WebhookId) -> Result<()> {
    sql("DELETE FROM webhooks WHERE id = $1").bind(id).execute(transaction).await
}
