//! The `subscriptions` table, but for its schedule and its tokens.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_wire::{events::canonical, signing::WebhookSecret};

use crate::model::{
    ids::SubscriptionId,
    source::SourceName,
    subscription::{Access, Interest, RemoteId, Subscription},
    topic::Topic,
};

pub async fn find(reader: &Reader, id: &SubscriptionId) -> Result<Option<Subscription>> {
    sql("SELECT * FROM subscriptions WHERE id = $1").keyed().bind(id).optional(reader).await
}

pub async fn find_all(reader: &Reader, ids: &[SubscriptionId]) -> Result<Vec<Subscription>> {
    sql("SELECT * FROM subscriptions WHERE id = $1")
        .on_postgres("SELECT * FROM subscriptions WHERE id = ANY($1)")
        .keyed()
        .bind_each(ids)
        .all(reader)
        .await
}

/// Two of ours have one id at the source if their tokens stand for the same user.
pub async fn known_as(
    reader: &Reader,
    source: &SourceName,
    remote_id: &RemoteId,
) -> Result<Vec<Subscription>> {
    sql("SELECT * FROM subscriptions WHERE source = $1 AND remote_id = $2")
        .keyed()
        .bind(source)
        .bind(remote_id)
        .all(reader)
        .await
}

pub async fn id_of(reader: &Reader, identity: &str) -> Result<Option<SubscriptionId>> {
    sql("SELECT id FROM subscriptions WHERE identity = $1").bind(identity).optional(reader).await
}

/// Any topic that the source accepts with the config's credential.
pub async fn working_topic(reader: &Reader, source: &SourceName) -> Result<Option<Topic>> {
    sql("SELECT * FROM subscriptions WHERE source = $1 AND token IS NULL AND owner IS NULL AND failures = 0 LIMIT 1")
        .bind(source)
        .optional(reader)
        .await
}

pub async fn count_up_to(reader: &Reader, source: &SourceName, most: u32) -> Result<u32> {
    sql("SELECT COUNT(*) AS counted FROM (SELECT id FROM subscriptions WHERE source = $1 LIMIT $2) AS first")
        .bind(source)
        .bind(most)
        .one(reader)
        .await
}

pub async fn insert(
    transaction: &Transaction,
    id: &SubscriptionId,
    interest: &Interest<'_>,
    sealed_token: Option<&[u8]>,
    secret: WebhookSecret,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO subscriptions (id, identity, source, target, arguments, token, secret, secret_at, owner, failures)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0)")
        .bind(id)
        .bind(interest.identity())
        .bind(&interest.topic.source)
        .bind_json(&interest.topic.target)
        .bind(canonical(&interest.topic.arguments))
        .bind(sealed_token)
        .bind(String::from(secret))
        .bind(now)
        .bind(if let Access::SignedIn(owner) = &interest.access { Some(owner) } else { None })
        .execute(transaction)
        .await
}

pub async fn delete_if_unused(transaction: &Transaction, ids: &[&SubscriptionId]) -> Result<()> {
    sql("DELETE FROM subscriptions WHERE id = $1 AND NOT EXISTS (SELECT id FROM watches WHERE subscription_id = $1)")
        .on_postgres("DELETE FROM subscriptions WHERE id = ANY($1)
            AND NOT EXISTS (SELECT id FROM watches WHERE subscription_id = subscriptions.id)")
        .bind_each(ids)
        .execute(transaction)
        .await
}

pub async fn save_cursor(transaction: &Transaction, subscription: &Subscription) -> Result<()> {
    sql("UPDATE subscriptions SET cursor = $1 WHERE id = $2")
        .bind(subscription.cursor.as_ref())
        .bind(&subscription.id)
        .execute(transaction)
        .await
}

pub async fn save_callback(transaction: &Transaction, subscription: &Subscription) -> Result<()> {
    sql("UPDATE subscriptions SET remote_id = $1, has_own_callback = $2 WHERE id = $3")
        .bind(subscription.remote_id.as_ref())
        .bind(subscription.has_own_callback)
        .bind(&subscription.id)
        .execute(transaction)
        .await
}

/// Does nothing while an earlier secret is still accepted. One statement, so it needs no lock.
pub async fn rotate_secret(
    transaction: &Transaction,
    id: &SubscriptionId,
    secret: WebhookSecret,
    now: Timestamp,
) -> Result<()> {
    sql("UPDATE subscriptions SET old_secret = secret, secret = $1, secret_at = $2
             WHERE id = $3 AND old_secret IS NULL")
    .bind(String::from(secret))
    .bind(now)
    .bind(id)
    .execute(transaction)
    .await
}

pub async fn drop_old_secret(transaction: &Transaction, id: &SubscriptionId) -> Result<()> {
    sql("UPDATE subscriptions SET old_secret = NULL WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await
}

/// Gives the count, with this termination.
pub async fn add_termination(
    transaction: &Transaction,
    id: &SubscriptionId,
    code: Option<i64>,
) -> Result<Option<u32>> {
    sql("UPDATE subscriptions SET endings = endings + 1, ended_with = $1 WHERE id = $2 RETURNING endings")
        .bind(code)
        .bind(id)
        .optional(transaction)
        .await
}

/// Resets the count unless it has grown since the subscription was read. Gives the count, and the
/// code of the last termination. One statement, so it needs no lock.
pub async fn reset_terminations(
    transaction: &Transaction,
    subscription: &Subscription,
) -> Result<(u32, Option<i64>)> {
    sql("UPDATE subscriptions SET endings = CASE WHEN endings = $1 THEN 0 ELSE endings END
             WHERE id = $2 RETURNING endings, ended_with")
    .bind(subscription.terminations)
    .bind(&subscription.id)
    .one(transaction)
    .await
}
