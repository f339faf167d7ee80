//! An event that has come in, with all that is the same for each watch worked out once.

use std::{borrow::Cow, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use lasthop_profiles::Rules;
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::{Occurrence, canonical};

use super::{
    details::{Account, Details},
    new_notice::NewNotice,
    notice::{NoticeKind, UNREACHABLE_AFTER},
    question::Question,
    source::SourceName,
    voice::Voice,
    watch::Watch,
};

/// An event counts as one more notice for each this many bytes of its data.
const BYTES_PER_WEIGHT: usize = 8 * 1024;

#[derive(Clone)]
pub struct NewEvent {
    pub occurrence: Arc<Occurrence>,
    /// `None` if the event changes nothing in a watch.
    pub advance: Option<WatchAdvance>,
    /// The watched value of a tool's result, or a task's status.
    pub value: Option<String>,
    pub account: Account,
    pub question: Option<Question>,
    pub urgency: Urgency,
    pub is_silent: bool,
    /// Stands for its id in the indexes.
    pub hash: String,
    pub(super) digest: String,
    /// As JSON text.
    pub data: String,
    pub(super) received_at: Timestamp,
    pub(super) remind_at: Option<Timestamp>,
    pub(super) escalate: Option<SignedDuration>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Ordinary,
    /// The brake does not hold it.
    Ending,
    /// A digest does not hold it either.
    NeedsAction,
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
    pub fn new(
        source: &SourceName,
        rules: &Rules,
        occurrence: impl Into<Arc<Occurrence>>,
        now: Timestamp,
    ) -> Self {
        let occurrence = occurrence.into();
        let Occurrence { event_id, name, data, .. } = &*occurrence;
        let (revision, sets_end) = (rules.revision(data), rules.can_end_a_watch());
        let ends_at = rules.ends_at(data, now);
        let json = canonical(data);
        // With the data, because an event's id need be unique only within one subscription.
        let identity = serde_json::to_string(&(source, name, event_id, &json));
        Self {
            advance: (revision.is_some() || sets_end).then_some(WatchAdvance {
                revision,
                sets_end,
                ends_at,
            }),
            value: None,
            account: Account::default(),
            question: None,
            urgency: match ends_at {
                _ if rules.needs_action(data) => Urgency::NeedsAction,
                Some(_) => Urgency::Ending,
                None => Urgency::Ordinary,
            },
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

    /// For an event that has been held. Its own hash counts as told already.
    pub(super) fn released(self) -> Self {
        Self { hash: sha256_hex(self.hash + " released"), ..self }
    }

    pub fn revision(&self) -> Option<i64> {
        self.advance?.revision
    }

    /// The work of telling one watch, in ordinary notices.
    pub fn weight(&self) -> usize {
        1 + self.data.len() / BYTES_PER_WEIGHT
    }

    pub fn notice_for<'a>(&'a self, watch: &'a Watch, mut voice: Voice) -> NewNotice<'a> {
        let data = match voice.data(&self.occurrence.data) {
            Cow::Borrowed(_) => Cow::Borrowed(&*self.data),
            Cow::Owned(changed) => Cow::Owned(canonical(&changed)),
        };
        // Watches that word one event alike send one message id, so a mailbox shows it once.
        let is_alike = watch.terms.are_plain() && self.account.waited <= 1;
        NewNotice {
            kind: NoticeKind::Event,
            person: &watch.person,
            watch: Some(&watch.id),
            event_id: &self.occurrence.event_id,
            event_hash: self.hash.clone(),
            digest: match is_alike {
                true => self.digest.clone(),
                false => sha256_hex(format!("{} {}", self.digest, watch.id)),
            },
            revision: self.revision(),
            data,
            value: self.value.as_deref().map(|value| voice.text(value)),
            details: Details {
                question: self.question.clone(),
                ..voice.into_details(self.account.clone())
            },
            created_at: self.received_at,
            remind_at: self.remind_at,
            overdue_at: Some(self.received_at + UNREACHABLE_AFTER),
            escalate: self.escalate,
        }
    }
}
