//! Events on a request that stays open. A check opens it, and its end queues a check. It is only
//! ever a head start: the subscription keeps its due time and its cursor in the database.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use futures_util::StreamExt;
use jiff::SignedDuration;
use lasthop_wire::events::{ACTIVE, STREAM, StreamPosition};
use serde_json::json;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::{
    Check, Fault,
    continuity::Continuity,
    stream_errors::Errors,
    stream_listener::{Listener, position_in},
};
use crate::{
    client::{Offer, Replies, SourceError, TIMEOUT},
    subscriptions::Subscription,
};

/// Each is a connection. Beyond this, a source's subscriptions are polled if they can be.
const MOST_PER_SOURCE: usize = 200;
const USUAL_HEARTBEAT_MS: u64 = 30_000;
const MISSED_HEARTBEATS: u32 = 3;

/// Those that this process holds at one source: by subscription, the token that it was opened
/// with and the way to end it.
#[derive(Default)]
pub struct Streams(Mutex<HashMap<String, Open>>);

type Open = (Option<Vec<u8>>, CancellationToken);

impl Streams {
    fn open_ones(&self) -> MutexGuard<'_, HashMap<String, Open>> {
        let mut all = self.0.lock().expect("never poisoned");
        all.retain(|_, (_, end)| !end.is_cancelled());
        all
    }

    pub fn is_open(&self, subscription_id: &str) -> bool {
        self.open_ones().contains_key(subscription_id)
    }

    pub fn close(&self, subscription_id: &str) {
        if let Some((_, end)) = self.open_ones().remove(subscription_id) {
            end.cancel();
        }
    }
}

impl Check<'_> {
    /// A stream that reports errors stays open, and fails the check as a poll would.
    pub(super) async fn keep_stream(
        &mut self,
        offer: &Offer,
    ) -> Result<(SignedDuration, Continuity), Fault> {
        let Subscription { id, sealed_token, stream_error, .. } = &*self.subscription;
        let is_open =
            self.source.streams.open_ones().get(id).is_some_and(|(of, _)| of == sealed_token);
        if !is_open {
            self.open_stream(offer).await?;
        }
        if let Some(error) = stream_error {
            return Err(SourceError::InStream(error.clone()).into());
        }
        let continuity = if is_open { Continuity::Presumed } else { Continuity::Broken };
        Ok((self.source.config.refresh_every, continuity))
    }

    async fn open_stream(&self, offer: &Offer) -> Result<(), Fault> {
        let streams = &self.source.streams;
        let Subscription { id, sealed_token, topic, cursor, .. } = &*self.subscription;
        streams.close(id);
        let moves_cursor = !self.subscription.is_polled;
        if !moves_cursor && streams.open_ones().len() >= MOST_PER_SOURCE {
            let fault = format!("{MOST_PER_SOURCE} streams are open at this source already");
            return Err(SourceError::SetUp(fault).into());
        }
        let request = offer.request(STREAM, &topic.arguments, json!({"cursor": cursor}));
        let opening = async {
            let mut replies = self.peer.open(&request).await?;
            confirmation(&mut replies).await.map(|position| (replies, position))
        };
        let (replies, position) =
            timeout(TIMEOUT, opening).await.unwrap_or(Err(SourceError::Silent))?;

        let latecomers =
            self.watches.iter().filter(|watch| watch.is_newcomer() && cursor.is_some());
        let heartbeat_ms =
            position.heartbeat_ms.unwrap_or(USUAL_HEARTBEAT_MS).clamp(1000, 86_400_000);
        let mut listener = Listener {
            watcher: self.watcher.clone(),
            subscription: self.subscription.clone(),
            moves_cursor,
            latecomers: latecomers.map(|watch| watch.id.clone()).collect(),
            patience: Duration::from_millis(heartbeat_ms) * MISSED_HEARTBEATS,
            errors: Errors::since(Instant::now()),
        };
        if moves_cursor && (cursor.is_none() || position.truncated) {
            listener.move_to(position).await?;
        }
        let end = self.watcher.closing.child_token();
        streams.open_ones().insert(id.clone(), (sealed_token.clone(), end.clone()));
        tokio::spawn(listener.run(replies, end));
        Ok(())
    }
}

async fn confirmation(replies: &mut Replies) -> Result<StreamPosition, SourceError> {
    while let Some(message) = replies.next().await.transpose()? {
        message.error().map_or(Ok(()), Err)?;
        if message.method.as_deref() == Some(ACTIVE) {
            return Ok(position_in(message.params()));
        }
    }
    Err(SourceError::Unreadable("the stream ended before it was active".into()))
}
