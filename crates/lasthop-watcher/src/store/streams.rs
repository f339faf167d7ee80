//! Which stream counts for a subscription, and the nodes that hold streams.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{
    ids::SubscriptionId,
    source::SourceName,
    subscription::{NodeId, StreamId, Subscription},
};

#[derive(FromRow)]
pub struct Claim {
    #[row(rename = "id")]
    pub subscription: SubscriptionId,
    pub source: SourceName,
    #[row(rename = "stream_id")]
    pub stream: StreamId,
}

/// Says whether it has: not if the stored token has changed since the subscription was read.
pub async fn claim(
    transaction: &Transaction,
    subscription: &Subscription,
    stream: &StreamId,
    node: &NodeId,
) -> Result<bool> {
    sql("UPDATE subscriptions SET stream_id = $1, stream_node = $2 WHERE id = $3 AND token IS NOT DISTINCT FROM $4")
        .bind(stream)
        .bind(node)
        .bind(&subscription.id)
        .bind(subscription.sealed_token.as_deref())
        .run(transaction)
        .await
        .map(|changed| changed > 0)
}

/// Says whether the stream still counted. One statement, so it needs no lock.
pub async fn release(
    transaction: &Transaction,
    id: &SubscriptionId,
    stream: &StreamId,
) -> Result<bool> {
    sql("UPDATE subscriptions SET stream_id = NULL, stream_node = NULL WHERE id = $1 AND stream_id = $2")
        .bind(id)
        .bind(stream)
        .run(transaction)
        .await
        .map(|changed| changed > 0)
}

pub async fn counts(reader: &Reader, id: &SubscriptionId, stream: &StreamId) -> Result<bool> {
    sql("SELECT id FROM subscriptions WHERE id = $1 AND stream_id = $2")
        .keyed()
        .bind(id)
        .bind(stream)
        .exists(reader)
        .await
}

pub async fn save_error(transaction: &Transaction, subscription: &Subscription) -> Result<()> {
    sql("UPDATE subscriptions SET stream_error = $1 WHERE id = $2")
        .bind(subscription.stream_error.as_ref())
        .bind(&subscription.id)
        .execute(transaction)
        .await
}

/// The claims of this node, and of nodes that were not seen `lately`.
pub async fn not_held_elsewhere(
    reader: &Reader,
    this_node: &NodeId,
    lately: RangeInclusive<Timestamp>,
) -> Result<Vec<Claim>> {
    sql("SELECT id, source, stream_id FROM subscriptions WHERE stream_node > '' AND NOT EXISTS (
             SELECT id FROM nodes WHERE nodes.id = stream_node AND nodes.id <> $1 AND seen_at BETWEEN $2 AND $3
         )")
    .bind(this_node)
    .bind(*lately.start())
    .bind(*lately.end())
    .all(reader)
    .await
}

pub async fn was_seen(
    reader: &Reader,
    node: &NodeId,
    lately: RangeInclusive<Timestamp>,
) -> Result<bool> {
    sql("SELECT id FROM nodes WHERE id = $1 AND seen_at BETWEEN $2 AND $3")
        .keyed()
        .bind(node)
        .bind(*lately.start())
        .bind(*lately.end())
        .exists(reader)
        .await
}

pub async fn note_node(
    transaction: &Transaction,
    node: &NodeId,
    place: &str,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO nodes (id, place, seen_at) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET seen_at = $3")
        .bind(node)
        .bind(place)
        .bind(now)
        .execute(transaction)
        .await
}

pub async fn forget_node(transaction: &Transaction, node: &NodeId) -> Result<()> {
    sql("DELETE FROM nodes WHERE id = $1").bind(node).execute(transaction).await
}

/// Those that were at this place, or were last seen before then.
pub async fn forget_nodes(transaction: &Transaction, place: &str, before: Timestamp) -> Result<()> {
    sql("DELETE FROM nodes WHERE place = $1 OR seen_at < $2")
        .bind(place)
        .bind(before)
        .execute(transaction)
        .await
}
