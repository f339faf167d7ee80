//! Reading an application's events: a page at a time, or as a stream.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_wire::events::{PollParams, PollResult, StreamParams};

use super::{
    listeners::{Listeners, MOST_LISTENERS_PER_CITIZEN},
    reading::{authorize, find_unseen},
    streams::Stream,
};
use crate::{
    model::{event::EventsError, principal::Principal},
    store::events,
};

const LARGEST_PAGE: u32 = 100;
const NEXT_POLL_MS: u64 = 30_000;

#[derive(Clone)]
pub struct Events {
    database: Arc<Database>,
    clock: Clock,
    listeners: Listeners,
}

impl Events {
    pub fn new(database: Arc<Database>, clock: Clock, listeners: Listeners) -> Self {
        Self { database, clock, listeners }
    }

    pub async fn poll(
        &self,
        caller: &Principal,
        poll: PollParams,
    ) -> Result<PollResult, EventsError> {
        let database = &self.database;
        let interest = authorize(database, caller, &poll.name, &poll.arguments).await?;
        let (cursor, now) = (poll.cursor.as_deref(), self.clock.now());
        let unseen = find_unseen(database, &interest, cursor, poll.max_age_ms, now).await?;

        let page = poll.max_events.unwrap_or(LARGEST_PAGE).clamp(1, LARGEST_PAGE);
        let mut events =
            events::unseen(database, &interest.application_id, unseen, page + 1).await?;
        let first_left_out = events.split_off(events.len().min(page as usize)).pop();
        let has_more = first_left_out.is_some();
        let cursor = first_left_out.map_or(unseen.head, |event| event.position.previous());
        Ok(PollResult {
            events: events.into_iter().map(|event| event.into_occurrence(None)).collect(),
            has_more,
            cursor: Some(cursor.to_string()),
            truncated: unseen.truncated,
            next_poll_ms: Some(NEXT_POLL_MS),
        })
    }

    pub async fn open_stream(
        &self,
        caller: &Principal,
        request: &StreamParams,
    ) -> Result<Stream, EventsError> {
        let StreamParams { name, arguments, cursor, max_age_ms, .. } = request;
        let interest = authorize(&self.database, caller, name, arguments).await?;
        let listener = self
            .listeners
            .listen(caller, [&interest.application_id])
            .ok_or(EventsError::TooManySubscriptions(MOST_LISTENERS_PER_CITIZEN))?;
        let now = self.clock.now();
        let unseen =
            find_unseen(&self.database, &interest, cursor.as_deref(), *max_age_ms, now).await?;
        Ok(Stream::new(self.database.clone(), interest.application_id, unseen, listener))
    }
}
