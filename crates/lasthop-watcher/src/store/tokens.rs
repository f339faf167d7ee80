//! The encrypted tokens of subscriptions, and the fingerprints of the keys that nodes serve with.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::ids::SubscriptionId;

#[derive(FromRow)]
pub struct StoredToken {
    #[row(rename = "id")]
    pub subscription: SubscriptionId,
    #[row(rename = "token")]
    pub sealed: Vec<u8>,
}

pub async fn exists(reader: &Reader, subscription: Option<&SubscriptionId>) -> Result<bool> {
    sql("SELECT id FROM subscriptions WHERE id = $1 AND token IS NOT NULL")
        .bind(subscription)
        .exists(reader)
        .await
}

pub async fn page(reader: &Reader, after: &SubscriptionId, most: u32) -> Result<Vec<StoredToken>> {
    sql("SELECT id, token FROM subscriptions WHERE token IS NOT NULL AND id > $1 ORDER BY id LIMIT $2")
        .bind(after)
        .bind(most)
        .all(reader)
        .await
}

/// Says whether the subscription had a token to replace. A stream with the old one no longer counts.
pub async fn replace(
    transaction: &Transaction,
    id: &SubscriptionId,
    sealed: &[u8],
) -> Result<bool> {
    sql("UPDATE subscriptions SET token = $1, failures = 0, stream_id = NULL, stream_node = NULL
             WHERE id = $2 AND token IS NOT NULL")
    .bind(sealed)
    .bind(id)
    .run(transaction)
    .await
    .map(|changed| changed > 0)
}

/// Does nothing if another node has replaced the token since it was read.
pub async fn reseal(transaction: &Transaction, read: &StoredToken, sealed: &[u8]) -> Result<()> {
    sql("UPDATE subscriptions SET token = $1 WHERE id = $2 AND token = $3")
        .bind(sealed)
        .bind(&read.subscription)
        .bind(read.sealed.as_slice())
        .execute(transaction)
        .await
}

pub async fn keys_seen(reader: &Reader, within: RangeInclusive<Timestamp>) -> Result<Vec<String>> {
    sql("SELECT fingerprint FROM token_keys WHERE seen_at BETWEEN $1 AND $2")
        .bind(*within.start())
        .bind(*within.end())
        .all(reader)
        .await
}

pub async fn note_key(transaction: &Transaction, fingerprint: &str, now: Timestamp) -> Result<()> {
    sql("INSERT INTO token_keys (fingerprint, seen_at) VALUES ($1, $2)
             ON CONFLICT (fingerprint) DO UPDATE SET seen_at = $2")
    .bind(fingerprint)
    .bind(now)
    .execute(transaction)
    .await
}

pub async fn forget_key(transaction: &Transaction, fingerprint: &str) -> Result<()> {
    sql("DELETE FROM token_keys WHERE fingerprint = $1")
        .bind(fingerprint)
        .execute(transaction)
        .await
}

pub async fn forget_all_keys(transaction: &Transaction) -> Result<()> {
    sql("DELETE FROM token_keys").execute(transaction).await
}
