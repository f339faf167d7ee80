//! An application's events, read as they are raised.

use std::sync::Arc;

use lasthop_db::Database;
use lasthop_wire::events::Occurrence;

use super::listeners::Listener;
use crate::{
    model::{
        cursor::Unseen,
        event::{Event, EventsError},
        ids::ApplicationId,
    },
    store::events,
};

const PAGE: u32 = 100;

pub struct Stream {
    database: Arc<Database>,
    application_id: ApplicationId,
    unseen: Unseen,
    listener: Listener,
}

impl Stream {
    pub(super) fn new(
        database: Arc<Database>,
        application_id: ApplicationId,
        unseen: Unseen,
        listener: Listener,
    ) -> Self {
        Self { database, application_id, unseen, listener }
    }

    pub fn cursor(&self) -> String {
        self.unseen.after.to_string()
    }

    pub fn is_truncated(&self) -> bool {
        self.unseen.truncated
    }

    /// Empty once every event so far has been read.
    pub async fn next_page(&mut self) -> Result<Vec<Occurrence>, EventsError> {
        let Self { database, application_id, unseen, .. } = self;
        unseen.head = events::head(database).await?;
        let events = events::unseen(database, application_id, *unseen, PAGE).await?;
        unseen.after = events.last().map_or(unseen.head, |event| event.position);
        let with_cursor = |event: Event| {
            let cursor = event.position;
            event.into_occurrence(Some(cursor))
        };
        Ok(events.into_iter().map(with_cursor).collect())
    }

    /// Waits until there may be another page.
    pub async fn woken(&self) {
        self.listener.woken().await;
    }
}
