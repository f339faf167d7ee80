//! Stores what comes on one open stream, and queues a check when it ends.

use std::{collections::HashSet, slice, sync::Arc, time::Duration};

use futures_util::StreamExt;
use lasthop_wire::events::{
    ACTIVE, ERROR, EVENT, HEARTBEAT, Occurrence, StreamPosition, TERMINATED, Termination,
};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::{
    Way,
    events::{predates, readable},
    stream_errors::{self, Errors},
};
use crate::{
    client::Replies,
    subscriptions::{self, Subscription},
    watcher::Watcher,
    watches::Watch,
};

/// A stream that ends at once is opened again no sooner.
const SHORTEST_LIFE: Duration = Duration::from_secs(2);

pub struct Listener {
    pub watcher: Arc<Watcher>,
    pub subscription: Subscription,
    /// Otherwise polls do.
    pub moves_cursor: bool,
    /// A backlog that is replayed is not their news.
    pub latecomers: HashSet<String>,
    pub patience: Duration,
    pub errors: Errors,
}

pub fn position_in(params: &str) -> StreamPosition {
    serde_json::from_str(params).unwrap_or_default()
}

impl Listener {
    pub async fn run(mut self, replies: Replies, end: CancellationToken) {
        let not_before = Instant::now() + SHORTEST_LIFE;
        let listening = async {
            let outcome = self.listen(replies).await;
            if !matches!(outcome, Ok(Some(_))) {
                sleep_until(not_before).await;
            }
            outcome
        };
        let Some(outcome) = end.run_until_cancelled(listening).await else { return };
        end.cancel();
        let Self { watcher, subscription: subscription @ Subscription { id, topic, .. }, .. } =
            &self;
        let reopening = async {
            let (transaction, now) = (watcher.database.write().await?, watcher.clock.now());
            match &outcome {
                Ok(Some(termination)) => {
                    subscription.note_ending(&transaction, termination, now).await?
                }
                _ => subscriptions::queue_check(&transaction, &topic.source, id, now).await?,
            }
            transaction.commit().await
        };
        if let Err(error) = reopening.await.and(outcome) {
            tracing::warn!(source = topic.source, subscription = id, %error, "a stream was cut short");
        }
    }

    /// However it ends, the check that follows finds out why.
    async fn listen(&mut self, mut replies: Replies) -> lasthop_db::Result<Option<Termination>> {
        while let Ok(Some(Ok(message))) = timeout(self.patience, replies.next()).await {
            match message.method.as_deref() {
                Some(EVENT) => {
                    self.store(message.params()).await?;
                    self.report(None).await?;
                }
                Some(ERROR) => {
                    self.errors.note(Instant::now());
                    self.report(Some(stream_errors::describe(message.params()))).await?;
                }
                Some(ACTIVE | HEARTBEAT) => {
                    let position = position_in(message.params());
                    // The poll of a check makes up for a gap.
                    if (position.truncated && !self.moves_cursor) || !self.is_wanted().await? {
                        break;
                    }
                    let has_moved = self.has_moved_to(&position);
                    self.move_to(position).await?;
                    if has_moved || self.errors.have_ceased(Instant::now(), self.patience) {
                        self.report(None).await?;
                    }
                }
                Some(TERMINATED) => {
                    return Ok(Some(serde_json::from_str(message.params()).unwrap_or_default()));
                }
                Some(_) => {}
                None => break,
            }
        }
        // A stream may be too short to have a heartbeat.
        if self.errors.is_empty() {
            self.report(None).await?;
        }
        Ok(None)
    }

    /// Stores the first error of a run of them, and the end of that run.
    async fn report(&mut self, error: Option<String>) -> lasthop_db::Result<()> {
        if self.subscription.stream_error.is_some() == error.is_some() {
            return Ok(());
        }
        self.subscription.stream_error = error;
        let transaction = self.watcher.database.write().await?;
        self.subscription.store_stream_error(&transaction, self.watcher.clock.now()).await?;
        transaction.commit().await
    }

    /// Another node may have ended the subscription, or replaced its token.
    async fn is_wanted(&self) -> lasthop_db::Result<bool> {
        let stored = Subscription::find(&self.watcher.database, &self.subscription.id).await?;
        Ok(stored.is_some_and(|stored| stored.sealed_token == self.subscription.sealed_token))
    }

    fn has_moved_to(&self, position: &StreamPosition) -> bool {
        self.moves_cursor
            && position.cursor.is_some()
            && position.cursor != self.subscription.cursor
    }

    pub async fn move_to(&mut self, position: StreamPosition) -> lasthop_db::Result<()> {
        if !self.moves_cursor || !(self.has_moved_to(&position) || position.truncated) {
            return Ok(());
        }
        let transaction = self.watcher.database.write().await?;
        if position.truncated {
            self.watcher.warn_of_gap(&transaction, &self.subscription.id, Way::Stream).await?;
        }
        self.subscription.cursor = position.cursor;
        self.subscription.store_cursor(&transaction).await?;
        transaction.commit().await
    }

    async fn store(&mut self, params: &str) -> lasthop_db::Result<()> {
        let Self { watcher, subscription, latecomers, .. } = self;
        let transaction = watcher.database.write().await?;
        let Some(event) = readable(subscription, params) else {
            watcher.warn_of_gap(&transaction, &subscription.id, Way::Stream).await?;
            return transaction.commit().await;
        };
        let source = &watcher.sources[subscription.topic.source.as_str()];
        let concerns = |watch: &Watch, event: &Occurrence| {
            !(latecomers.contains(&watch.id) && predates(event, watch))
        };
        watcher
            .plan_for_all(&transaction, source, &subscription.id, slice::from_ref(&event), concerns)
            .await?;
        if self.moves_cursor && event.cursor.is_some() {
            subscription.cursor = event.cursor;
            subscription.store_cursor(&transaction).await?;
        }
        transaction.commit().await
    }
}
