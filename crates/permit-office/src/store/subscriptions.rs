//! Webhook subscriptions. Until it is deleted, an expired one is passed over.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::{ApplicationId, SubscriptionId},
    principal::Principal,
    subscription::Subscription,
};

pub async fn insert(transaction: &Transaction, subscription: &Subscription<'_>) -> Result<()> {
    sql("INSERT INTO subscriptions
                     (id, principal, url, origin, application_id, secret, old_secret, old_secret_until, expires_at)
                 VALUES ($1, $2, $3, $4, $5, $6, $6, 0, $7)")
        .bind(subscription.id)
        .bind(subscription.subscriber.to_string())
        .bind(subscription.url)
        .bind(subscription.origin)
        .bind(subscription.application_id)
        .bind(String::from(subscription.secret.clone()))
        .bind(subscription.expires_at)
        .execute(transaction)
        .await
}

/// Stores the new expiry and secret. Says whether there was a live subscription to refresh.
pub async fn refresh(
    transaction: &Transaction,
    subscription: &Subscription<'_>,
    old_secret_until: Timestamp,
    now: Timestamp,
) -> Result<bool> {
    let refreshed = sql("UPDATE subscriptions SET expires_at = $1, secret = $2,
             old_secret = CASE WHEN secret = $2 THEN old_secret ELSE secret END,
             old_secret_until = CASE WHEN secret = $2 THEN old_secret_until ELSE $3 END
         WHERE id = $4 AND expires_at > $5")
    .bind(subscription.expires_at)
    .bind(String::from(subscription.secret.clone()))
    .bind(old_secret_until)
    .bind(subscription.id)
    .bind(now)
    .run(transaction)
    .await?;
    Ok(refreshed == 1)
}

/// Says whether the subscription existed. Its pending webhooks go with it.
pub async fn delete(transaction: &Transaction, id: &SubscriptionId) -> Result<bool> {
    Ok(sql("DELETE FROM subscriptions WHERE id = $1").bind(id).run(transaction).await? == 1)
}

/// With its application, which must be locked before the subscription is deleted.
pub type Listed = (SubscriptionId, ApplicationId);

pub async fn application_of(reader: &Reader, id: &SubscriptionId) -> Result<Option<ApplicationId>> {
    sql("SELECT application_id FROM subscriptions WHERE id = $1").bind(id).optional(reader).await
}

pub async fn expired(reader: &Reader, now: Timestamp, most: u32) -> Result<Vec<Listed>> {
    let query = sql(
        "SELECT id, application_id FROM subscriptions WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2",
    );
    query.bind(now).bind(most).all(reader).await
}

pub async fn held_by(reader: &Reader, holder: &Principal, most: u32) -> Result<Vec<Listed>> {
    let query = sql("SELECT id, application_id FROM subscriptions WHERE principal = $1 LIMIT $2");
    query.bind(holder.to_string()).bind(most).all(reader).await
}

/// Deletes those of `listed` that expire by `until`, and gives how many there were.
pub async fn delete_listed(
    transaction: &Transaction,
    listed: &[Listed],
    until: Timestamp,
) -> Result<u64> {
    sql("DELETE FROM subscriptions WHERE id = $1 AND expires_at <= $2")
        .on_postgres("DELETE FROM subscriptions WHERE id = ANY($1) AND expires_at <= $2")
        .bind_each(listed.iter().map(|(id, _)| id))
        .bind(until)
        .run(transaction)
        .await
}

/// Gives each subscription's id and the origin of its URL.
pub async fn of_application(
    reader: &Reader,
    application: &ApplicationId,
    now: Timestamp,
) -> Result<Vec<(SubscriptionId, String)>> {
    sql("SELECT id, origin FROM subscriptions WHERE application_id = $1 AND expires_at > $2")
        .bind(application)
        .bind(now)
        .all(reader)
        .await
}

pub async fn count_held(reader: &Reader, subscriber: &Principal, now: Timestamp) -> Result<u32> {
    sql("SELECT COUNT(*) AS held FROM subscriptions WHERE principal = $1 AND expires_at > $2")
        .bind(subscriber.to_string())
        .bind(now)
        .one(reader)
        .await
}

pub async fn any_to_url(
    reader: &Reader,
    subscriber: &Principal,
    url: &str,
    now: Timestamp,
) -> Result<bool> {
    sql("SELECT id FROM subscriptions WHERE principal = $1 AND url = $2 AND expires_at > $3 LIMIT 1")
        .bind(subscriber.to_string())
        .bind(url)
        .bind(now)
        .exists(reader)
        .await
}
