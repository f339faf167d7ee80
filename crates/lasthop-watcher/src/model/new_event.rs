//! An event that has come in, with all that is the same for each watch worked out once.

use std::{borrow::Cow, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use lasthop_profiles::Rules;
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::{Occurrence, canonical};

use super::{
    new_notice::NewNotice,
    notice::{NoticeKind, UNREACHABLE_AFTER},
    source::SourceName,
    watch::Watch,
};

/// An event counts as one more notice for each this many bytes of its data.
const BYTES_PER_WEIGHT: usize = 8 * 1024;

pub struct NewEvent {
    pub occurrence: Arc<Occurrence>,
    /// `None` if the event changes nothing in a watch.
    pub advance: Option<WatchAdvance>,
    value: Option<String>,
    is_silent: bool,
    hash: String,
    digest: String,
    /// As JSON text.
    data: String,
    received_at: Timestamp,
    remind_at: Option<Timestamp>,
    escalate: Option<SignedDuration>,
}

/// What an event changes in its watch, even if nobody is told of the event.
#[derive(Clone, Copy)]
pub struct WatchAdvance {
    /// The event overtakes those with a lower revision, and is dropped if a higher one has come.
    pub revision: Option<i64>,
    /// Whether `ends_at` replaces the watch's end.
    pub sets_end: bool,
    pub ends_at: Option<Timestamp>,
}

impl NewEvent {
    /// `value` is the watched value of a tool's result, or a task's status.
    pub fn new(
        source: &SourceName,
        rules: &Rules,
        occurrence: impl Into<Arc<Occurrence>>,
        value: Option<String>,
        now: Timestamp,
    ) -> Self {
        let occurrence = occurrence.into();
        let Occurrence { event_id, name, data, .. } = &*occurrence;
        let (revision, sets_end) = (rules.revision(data), rules.can_end_a_watch());
        let advance = || WatchAdvance { revision, sets_end, ends_at: rules.ends_at(data, now) };
        let json = canonical(data);
        // With the data, because an event's id need be unique only within one subscription.
        let identity = serde_json::to_string(&(source, name, event_id, &json));
        Self {
            advance: (revision.is_some() || sets_end).then(advance),
            value,
            is_silent: rules.is_silent(data),
            hash: sha256_hex(event_id),
            digest: sha256_hex(identity.expect("texts serialise")),
            data: json,
            received_at: now,
            remind_at: rules.remind_at(data, 0, now),
            escalate: rules.escalate.map(|period| period.0),
            occurrence,
        }
    }

    pub fn revision(&self) -> Option<i64> {
        self.advance?.revision
    }

    /// The work of telling one watch, in ordinary notices.
    pub fn weight(&self) -> usize {
        1 + self.data.len() / BYTES_PER_WEIGHT
    }

    /// `None` if the profile keeps the event silent.
    pub fn notice_for<'a>(&'a self, watch: &'a Watch) -> Option<NewNotice<'a>> {
        if self.is_silent {
            return None;
        }
        let (data, value) = watch.without_echoes(&self.occurrence.data, self.value.as_deref());
        Some(NewNotice {
            kind: NoticeKind::Event,
            person: &watch.person,
            watch: Some(&watch.id),
            event_id: &self.occurrence.event_id,
            event_hash: self.hash.clone(),
            digest: self.digest.clone(),
            revision: self.revision(),
            data: match data {
                Cow::Borrowed(_) => Cow::Borrowed(&self.data),
                Cow::Owned(changed) => Cow::Owned(canonical(&changed)),
            },
            value,
            created_at: self.received_at,
            remind_at: self.remind_at,
            overdue_at: Some(self.received_at + UNREACHABLE_AFTER),
            escalate: self.escalate,
        })
    }
}
