//! Stores what comes on one open stream, and queues a check when it ends.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures_util::StreamExt;
use lasthop_db::{Clock, Database, Transaction};
use lasthop_mcp_client::Replies;
use lasthop_wire::events::{
    ACTIVE, ERROR, EVENT, HEARTBEAT, StreamPosition, TERMINATED, Termination,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    parsing::{event_in, position_in},
    stream_errors::{self, Errors},
};
use crate::{
    model::{
        bulletin::Audience,
        ids::WatchId,
        subscription::{StreamId, Subscription},
        watch::Way,
    },
    store::{self, locks::SUBSCRIPTION},
    watching::{reporting::Reporter, subscriptions::terminations},
};

/// A stream that ends at once is opened again no sooner.
const SHORTEST_LIFE: Duration = Duration::from_secs(2);

pub struct Listener {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub reporter: Reporter,
    pub next_reporters: watch::Receiver<Reporter>,
    pub subscription: Subscription,
    pub stream: StreamId,
    /// Another stream has taken its place, or the subscription is gone or has a new token.
    pub has_lost_claim: bool,
    /// False where polls move the cursor.
    pub moves_cursor: bool,
    /// Watches that joined after the cursor: a backlog that is replayed is not their news.
    pub late_joiners: BTreeSet<WatchId>,
    pub longest_silence: Duration,
    pub errors: Errors,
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
        let subscription @ Subscription { id, topic, .. } = &self.subscription;
        let reopening = async {
            let (transaction, now) = (self.database.write().await?, self.clock.now());
            SUBSCRIPTION.take(&transaction, [id]).await?;
            // Whoever took its claim has seen to what follows.
            if !store::streams::release(&transaction, id, &self.stream).await? {
                return Ok(());
            }
            match &outcome {
                Ok(Some(termination)) => {
                    terminations::note(&transaction, subscription, termination, now).await?
                }
                _ => store::checks::queue(&transaction, &topic.source, id, now).await?,
            }
            transaction.commit().await
        };
        let reopened = reopening.await;
        end.cancel();
        if let Err(error) = reopened.and(outcome) {
            let (source, subscription) = (topic.source.as_str(), id.as_str());
            tracing::warn!(source, subscription, %error, "a stream was cut short");
        }
    }

    /// However it ends, the check that follows finds out why.
    async fn listen(&mut self, mut replies: Replies) -> lasthop_db::Result<Option<Termination>> {
        while !self.has_lost_claim
            && let Ok(Some(Ok(message))) = timeout(self.longest_silence, replies.next()).await
        {
            match message.method.as_deref() {
                Some(EVENT) => {
                    self.store_event(message.params()).await?;
                    self.note_error(None).await?;
                }
                Some(ERROR) => {
                    self.errors.note(Instant::now());
                    self.note_error(Some(stream_errors::describe(message.params()))).await?;
                }
                Some(ACTIVE | HEARTBEAT) => {
                    let position = position_in(message.params());
                    let id = &self.subscription.id;
                    // The poll of a check makes up for a gap.
                    if (position.truncated && !self.moves_cursor)
                        || !store::streams::counts(&self.database, id, &self.stream).await?
                    {
                        break;
                    }
                    let has_moved = self.has_moved_to(&position);
                    self.move_to(position).await?;
                    if has_moved || self.errors.have_ceased(Instant::now(), self.longest_silence) {
                        self.note_error(None).await?;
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
            self.note_error(None).await?;
        }
        Ok(None)
    }

    /// Stores the first error of a run of them, and the end of that run.
    async fn note_error(&mut self, error: Option<String>) -> lasthop_db::Result<()> {
        if self.subscription.stream_error.is_some() == error.is_some() {
            return Ok(());
        }
        self.subscription.stream_error = error;
        let Some(transaction) = self.write().await? else { return Ok(()) };
        let subscription @ Subscription { id, topic, .. } = &self.subscription;
        store::streams::save_error(&transaction, subscription).await?;
        // The check passes the change on to the watches.
        store::checks::queue(&transaction, &topic.source, id, self.clock.now()).await?;
        transaction.commit().await
    }

    /// With the subscription locked. `None` if this stream no longer counts.
    async fn write(&mut self) -> lasthop_db::Result<Option<Transaction>> {
        let newest = self.next_reporters.borrow().clone();
        // A config without the source is about to end this stream.
        if newest.sources.get(self.subscription.topic.source.as_str()).is_some() {
            self.reporter = newest;
        }
        let (transaction, id) = (self.database.write().await?, &self.subscription.id);
        SUBSCRIPTION.take(&transaction, [id]).await?;
        self.has_lost_claim = !store::streams::counts(&transaction, id, &self.stream).await?;
        Ok((!self.has_lost_claim).then_some(transaction))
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
        let Some(transaction) = self.write().await? else { return Ok(()) };
        if position.truncated {
            self.reporter.warn_of_gap(&transaction, &self.subscription.id, Way::Stream).await?;
        }
        self.subscription.cursor = position.cursor;
        store::subscriptions::save_cursor(&transaction, &self.subscription).await?;
        transaction.commit().await
    }

    async fn store_event(&mut self, params: &str) -> lasthop_db::Result<()> {
        let Some(transaction) = self.write().await? else { return Ok(()) };
        let Self { reporter, subscription, late_joiners, .. } = self;
        let Some(event) = event_in(subscription, params) else {
            reporter.warn_of_gap(&transaction, &subscription.id, Way::Stream).await?;
            return transaction.commit().await;
        };
        let (cursor, audience) =
            (event.cursor.clone(), Audience::NoBacklogFor(late_joiners.clone()));
        reporter.report_events(&transaction, &subscription.id, None, vec![event], audience).await?;
        if self.moves_cursor && cursor.is_some() {
            subscription.cursor = cursor;
            store::subscriptions::save_cursor(&transaction, subscription).await?;
        }
        transaction.commit().await
    }
}
