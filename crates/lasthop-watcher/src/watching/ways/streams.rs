//! Events on a request that stays open. A check opens it, and its end queues a check. It is only
//! ever a head start: the subscription keeps its due time and its cursor in the database.

use std::time::Duration;

use futures_util::StreamExt;
use jiff::SignedDuration;
use lasthop_mcp_client::{Error as ClientError, Offer, Replies, TIMEOUT};
use lasthop_serve::tokens::random_id;
use lasthop_wire::events::{ACTIVE, STREAM, StreamPosition};
use serde_json::json;
use tokio::time::{Instant, timeout};

use super::{
    check::{Check, Fault},
    parsing::position_in,
    stream_errors::Errors,
    stream_listener::Listener,
};
use crate::{
    model::{
        continuity::Continuity,
        subscription::{StreamId, Subscription},
    },
    store::{self, locks::SUBSCRIPTION},
    watching::sources::SourceError,
};

/// Each stream is a connection. Beyond this, a source's subscriptions are polled if they can be.
pub const MOST_PER_SOURCE: usize = 200;
const USUAL_HEARTBEAT_MS: u64 = 30_000;
const MISSED_HEARTBEATS: u32 = 3;

/// A stream that reports errors stays open, and fails the check as a poll would.
pub async fn keep(check: &Check<'_>, offer: &Offer) -> Result<(SignedDuration, Continuity), Fault> {
    let is_open = check.has_stream().await?;
    if !is_open {
        open(check, offer).await?;
    }
    if let Some(error) = &check.subscription.stream_error {
        return Err(SourceError::InStream(error.clone()).into());
    }
    let continuity = if is_open { Continuity::Presumed } else { Continuity::Broken };
    Ok((check.source.config.refresh_every, continuity))
}

async fn open(check: &Check<'_>, offer: &Offer) -> Result<(), Fault> {
    let streams = &check.source.live.streams;
    let Subscription { id, topic, cursor, .. } = &*check.subscription;
    check.close_stream().await?;
    let moves_cursor = !check.subscription.is_polled;
    if !moves_cursor && streams.count() >= MOST_PER_SOURCE {
        let fault = format!("{MOST_PER_SOURCE} streams are open at this source already");
        return Err(ClientError::SetUp(fault).into());
    }
    let request = offer.request(STREAM, &topic.arguments, json!({"cursor": cursor}));
    let opening = async {
        let mut replies = check.peer.open(&request).await?;
        confirmation(&mut replies).await.map(|position| (replies, position))
    };
    let (replies, position) =
        timeout(TIMEOUT, opening).await.unwrap_or(Err(ClientError::Silent))?;

    // There may be more of them than the check has read.
    let late_joiners = match cursor {
        Some(_) => store::watches::unaccepted_on(check.database, id).await?,
        None => Vec::new(),
    };
    let heartbeat_ms = position.heartbeat_ms.unwrap_or(USUAL_HEARTBEAT_MS).clamp(1000, 86_400_000);
    let stream = StreamId::from(random_id("stream"));
    let mut listener = Listener {
        database: check.database.clone(),
        clock: check.clock.clone(),
        reporter: check.reporter.clone(),
        next_reporters: check.next_reporters.clone(),
        subscription: check.subscription.clone(),
        stream: stream.clone(),
        has_lost_claim: false,
        moves_cursor,
        late_joiners: late_joiners.into_iter().collect(),
        longest_silence: Duration::from_millis(heartbeat_ms) * MISSED_HEARTBEATS,
        errors: Errors::since(Instant::now()),
    };
    // Before the claim, or a heartbeat in between would take the stream for lost.
    let end = check.source.live.closing.child_token();
    streams.add(id.clone(), stream.clone(), end.clone());
    let unless_it_fails = end.drop_guard();
    let transaction = check.database.write().await?;
    SUBSCRIPTION.take(&transaction, [id]).await?;
    if !store::streams::claim(&transaction, check.subscription, &stream, check.node).await? {
        store::checks::queue(&transaction, &topic.source, id, check.clock.now()).await?;
    }
    transaction.commit().await?;
    if moves_cursor && (cursor.is_none() || position.truncated) {
        listener.move_to(position).await?;
    }
    tokio::spawn(listener.run(replies, unless_it_fails.disarm()));
    Ok(())
}

async fn confirmation(replies: &mut Replies) -> Result<StreamPosition, ClientError> {
    while let Some(message) = replies.next().await.transpose()? {
        message.error().map_or(Ok(()), Err)?;
        if message.method.as_deref() == Some(ACTIVE) {
            return Ok(position_in(message.params()));
        }
    }
    Err(ClientError::Unreadable("the stream ended before it was active".into()))
}
