//! The row that each kind of notice starts as.

use jiff::Timestamp;
use lasthop_profiles::Rules;
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::{Object, Occurrence, canonical};
use serde_json::{Value, json};

use super::{
    direct::DirectRequest,
    ids::WatchId,
    notice::{NoticeKind, UNREACHABLE_AFTER},
    person::PersonId,
    watch::Watch,
};

pub struct NewNotice<'a> {
    pub kind: NoticeKind,
    pub person: &'a PersonId,
    pub watch: Option<&'a WatchId>,
    /// The event's id, or another key that is the same for a repeat.
    pub event_id: &'a str,
    /// Stands for `event_id` in the unique indexes.
    pub event_hash: String,
    /// Message ids and receipts are derived from it.
    pub digest: String,
    pub revision: Option<i64>,
    /// As JSON text.
    pub data: String,
    pub value: Option<String>,
    pub created_at: Timestamp,
    pub remind_at: Option<Timestamp>,
    /// When its person counts as unreachable, if nothing has been sent by then.
    pub overdue_at: Option<Timestamp>,
}

/// What an event changes in its watch, even if nobody is told of the event.
pub struct WatchAdvance {
    /// The event overtakes those with a lower revision, and is dropped if a higher one has come.
    pub revision: Option<i64>,
    /// Whether `ends_at` replaces the watch's end.
    pub sets_end: bool,
    pub ends_at: Option<Timestamp>,
}

impl WatchAdvance {
    /// `None` if the event changes nothing in the watch.
    pub fn of(rules: &Rules, data: &Object, now: Timestamp) -> Option<Self> {
        let (revision, sets_end) = (rules.revision(data), rules.can_end_a_watch());
        (revision.is_some() || sets_end).then(|| Self {
            revision,
            sets_end,
            ends_at: rules.ends_at(data, now),
        })
    }
}

impl<'a> NewNotice<'a> {
    /// `None` if the profile keeps the event silent.
    pub fn event(
        rules: &Rules,
        watch: &'a Watch,
        event: &'a Occurrence,
        value: Option<&str>,
        now: Timestamp,
    ) -> Option<Self> {
        if rules.is_silent(&event.data) {
            return None;
        }
        let (data, value) = watch.without_echoes(&event.data, value);
        // With the data, because an event's id need be unique only within one subscription.
        let identity = (&watch.topic.source, &event.name, &event.event_id, canonical(&event.data));
        Some(Self {
            kind: NoticeKind::Event,
            person: &watch.person,
            watch: Some(&watch.id),
            event_id: &event.event_id,
            event_hash: sha256_hex(&event.event_id),
            digest: sha256_hex(json!(identity).to_string()),
            revision: rules.revision(&event.data),
            data: serde_json::to_string(&data).expect("a JSON object serialises"),
            value,
            created_at: now,
            remind_at: rules.remind_at(&event.data, 0, now),
            overdue_at: Some(now + UNREACHABLE_AFTER),
        })
    }

    pub fn direct(request: DirectRequest<'a>, now: Timestamp) -> Self {
        let DirectRequest { person, key, notice, digest } = request;
        let plain = Self::plain(NoticeKind::Direct, person, key, digest, &json!(notice), now);
        Self { overdue_at: Some(now + UNREACHABLE_AFTER), ..plain }
    }

    /// Says that a watch does not work, or may have missed an event.
    pub fn warning(
        kind: NoticeKind,
        watch: &'a Watch,
        key: &'a str,
        data: &Value,
        now: Timestamp,
    ) -> Self {
        let plain = Self::plain(kind, &watch.person, key, sha256_hex(key), data, now);
        Self { watch: Some(&watch.id), event_hash: key.to_owned(), ..plain }
    }

    /// A notice with no watch, no reminder and no time limit.
    pub fn plain(
        kind: NoticeKind,
        person: &'a PersonId,
        key: &'a str,
        digest: String,
        data: &Value,
        now: Timestamp,
    ) -> Self {
        Self {
            kind,
            person,
            watch: None,
            event_id: key,
            event_hash: sha256_hex(key),
            digest,
            revision: None,
            data: data.to_string(),
            value: None,
            created_at: now,
            remind_at: None,
            overdue_at: None,
        }
    }
}
