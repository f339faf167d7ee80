//! Reads a source's feed from our cursor.

use jiff::SignedDuration;
use lasthop_wire::{
    codes,
    events::{Occurrence, POLL, PollResult},
};
use serde_json::{json, value::RawValue};

use super::{
    Check, Fault, Way,
    events::{predates, readable},
};
use crate::{client::Offer, watches::Watch};

const EVENTS_PER_PAGE: u32 = 50;
/// A longer backlog is read on by the next check, so that one feed cannot hold a worker for good.
const MOST_PAGES: usize = 100;
const USUAL_PAUSE_MS: u64 = 30_000;
const SHORTEST_PAUSE_MS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// From the stored cursor, which it moves.
    Missed,
    /// With no cursor, which gives what stands if the arguments ask for that. It becomes the
    /// stored cursor.
    First,
    /// The same, in place of a cursor that the source no longer knows.
    Afresh,
    /// The same for a subscription that has a cursor, and keeps it.
    Again { newcomers_only: bool },
}

#[derive(Default)]
struct Caught {
    truncated: bool,
    pause: SignedDuration,
}

impl Check<'_> {
    /// Says how long the source would like us to wait: not at all, if it has more.
    pub(super) async fn poll(&mut self, offer: &Offer) -> Result<SignedDuration, Fault> {
        if self.subscription.cursor.is_none() {
            return Ok(self.read(offer, Pass::First).await?.pause);
        }
        let caught = match self.read(offer, Pass::Missed).await {
            // If it is the arguments that are wrong, and not the cursor, this is refused too.
            Err(Fault::Source(error)) if error.has_code(codes::INVALID_PARAMS) => {
                return Ok(self.read(offer, Pass::Afresh).await?.pause);
            }
            caught => caught?,
        };
        if caught.truncated || self.has_newcomers() {
            self.read(offer, Pass::Again { newcomers_only: !caught.truncated }).await?;
        }
        Ok(caught.pause)
    }

    async fn read(&mut self, offer: &Offer, pass: Pass) -> Result<Caught, Fault> {
        let mut cursor = self.subscription.cursor.clone().filter(|_| pass == Pass::Missed);
        let mut caught = Caught::default();
        for _ in 0..MOST_PAGES {
            let params = json!({"cursor": cursor, "maxEvents": EVENTS_PER_PAGE});
            let request = offer.request(POLL, &self.subscription.topic.arguments, params);
            let page = self.peer.call(&request).await?;
            self.store(&page, pass).await?;
            caught.truncated |= page.truncated;
            if !page.has_more || page.cursor.is_none() || page.cursor == cursor {
                let pause_ms = page.next_poll_ms.unwrap_or(USUAL_PAUSE_MS).max(SHORTEST_PAUSE_MS);
                caught.pause = SignedDuration::from_millis(pause_ms.try_into().unwrap_or(i64::MAX));
                break;
            }
            cursor = page.cursor;
        }
        Ok(caught)
    }

    /// The events and the cursor that is past them commit together.
    async fn store(
        &mut self,
        page: &PollResult<Box<RawValue>>,
        pass: Pass,
    ) -> lasthop_db::Result<()> {
        let Self { watcher, source, subscription, .. } = self;
        if !matches!(pass, Pass::Again { .. }) {
            subscription.has_unsaved_cursor |= subscription.cursor != page.cursor;
            subscription.cursor = page.cursor.clone();
        }
        let has_gap = pass == Pass::Afresh || (pass == Pass::Missed && page.truncated);
        if page.events.is_empty() && !has_gap {
            return Ok(());
        }
        let events =
            Vec::from_iter(page.events.iter().filter_map(|it| readable(subscription, it.get())));
        let transaction = watcher.database.write().await?;
        let has_skipped = events.len() < page.events.len() && !matches!(pass, Pass::Again { .. });
        if has_skipped || (has_gap && !source.gives_what_stands(subscription)) {
            watcher.warn_of_gap(&transaction, &subscription.id, Way::Poll).await?;
        }
        let concerns = |watch: &Watch, event: &Occurrence| pass.concerns(watch, event);
        watcher.plan_for_all(&transaction, source, &subscription.id, &events, concerns).await?;
        subscription.store_cursor(&transaction).await?;
        transaction.commit().await
    }
}

impl Pass {
    fn concerns(self, watch: &Watch, event: &Occurrence) -> bool {
        match self {
            Self::Missed => !(watch.is_newcomer() && predates(event, watch)),
            Self::First | Self::Afresh => true,
            Self::Again { newcomers_only } => watch.is_newcomer() || !newcomers_only,
        }
    }
}
