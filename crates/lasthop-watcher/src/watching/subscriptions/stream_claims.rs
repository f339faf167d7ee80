//! Of all nodes, one holds a subscription's stream. Its claim is on the subscription's row, and lasts
//! as long as the node's heartbeat. A stream that has lost its claim stores nothing more.

use std::ops::RangeInclusive;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Clock, Database, Reader, Result};

use crate::{
    model::subscription::{NodeId, Subscription},
    store::{self, locks::SUBSCRIPTION, streams::Claim},
    watching::sources::{Source, Sources},
};

/// Several heartbeats, and room for clocks that differ.
const NODE_LIVES_FOR: SignedDuration = SignedDuration::from_secs(30);
const CLAIMS_AT_ONCE: usize = 100;

/// On this node or another.
pub async fn is_open(
    reader: &Reader,
    source: &Source,
    this_node: &NodeId,
    subscription: &Subscription,
    now: Timestamp,
) -> Result<bool> {
    match (&subscription.stream_id, &subscription.stream_node) {
        (Some(stream), Some(node)) if node == this_node => {
            Ok(source.live.streams.has(&subscription.id, stream))
        }
        (_, Some(node)) => store::streams::was_seen(reader, node, lately(now)).await,
        _ => Ok(false),
    }
}

/// Another node closes its stream at the next message.
pub async fn close(
    database: &Database,
    source: &Source,
    subscription: &Subscription,
) -> Result<()> {
    source.live.streams.close(&subscription.id);
    let Some(stream) = &subscription.stream_id else { return Ok(()) };
    let transaction = database.write().await?;
    store::streams::release(&transaction, &subscription.id, stream).await?;
    transaction.commit().await
}

/// Queues a check for each stream whose node is gone, or whose end this node could not store.
pub async fn reopen_lost(database: &Database, sources: &Sources, clock: &Clock) -> Result<()> {
    let mut lost =
        store::streams::not_held_elsewhere(database, &sources.node, lately(clock.now())).await?;
    lost.retain(|Claim { subscription, source, stream }| {
        !sources.get(source.as_str()).is_some_and(|it| it.live.streams.has(subscription, stream))
    });
    for claims in lost.chunks(CLAIMS_AT_ONCE) {
        let transaction = database.write().await?;
        SUBSCRIPTION.take_free(&transaction, claims.iter().map(|it| &it.subscription)).await?;
        for Claim { subscription, source, stream } in claims {
            if SUBSCRIPTION.is_held(&transaction, subscription)
                && store::streams::release(&transaction, subscription, stream).await?
            {
                store::checks::queue(&transaction, source, subscription, clock.now()).await?;
            }
        }
        transaction.commit().await?;
    }
    Ok(())
}

pub fn lately(now: Timestamp) -> RangeInclusive<Timestamp> {
    now - NODE_LIVES_FOR..=now + NODE_LIVES_FOR
}
