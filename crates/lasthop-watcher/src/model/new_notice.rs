//! The row that each kind of notice starts as.

use std::borrow::Cow;

use jiff::{SignedDuration, Timestamp};
use lasthop_serve::tokens::sha256_hex;
use serde_json::{Value, json};

use super::{
    details::Details,
    direct::DirectRequest,
    ids::WatchId,
    notice::{NoticeKind, UNREACHABLE_AFTER},
    person::PersonId,
    watch::{Author, Watch},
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
    pub data: Cow<'a, str>,
    pub value: Option<String>,
    pub details: Details,
    pub created_at: Timestamp,
    pub remind_at: Option<Timestamp>,
    /// When its person counts as unreachable, if nothing has been sent by then.
    pub overdue_at: Option<Timestamp>,
    /// How long its other deliveries wait behind a channel that goes first.
    pub escalate: Option<SignedDuration>,
}

impl<'a> NewNotice<'a> {
    pub fn direct(request: DirectRequest<'a>, now: Timestamp) -> Self {
        let DirectRequest { person, key, author, notice, question, digest } = request;
        let plain = Self::plain(NoticeKind::Direct, person, key, digest, &json!(notice), now);
        let details =
            Details { question, has_assistant_words: author != Author::Host, ..Details::default() };
        Self { details, overdue_at: Some(now + UNREACHABLE_AFTER), ..plain }
    }

    /// `key` is made from the events that it tells of.
    pub fn digest(person: &'a PersonId, key: &'a str, details: Details, now: Timestamp) -> Self {
        let plain = Self::plain(NoticeKind::Digest, person, key, sha256_hex(key), &json!({}), now);
        Self { details, overdue_at: Some(now + UNREACHABLE_AFTER), ..plain }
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
            data: data.to_string().into(),
            value: None,
            details: Details::default(),
            created_at: now,
            remind_at: None,
            overdue_at: None,
            escalate: None,
        }
    }
}
