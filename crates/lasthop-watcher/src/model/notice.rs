//! A notice is one thing to tell a person.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Column, FromRow};
use lasthop_wire::{events::Object, handoff::NoticeState};
use serde::Serialize;

use super::{
    delivery::Delivery,
    details::Details,
    ids::{NoticeId, WatchId},
    person::{Person, PersonId},
    question::Question,
    source::SourceName,
    stage::{Course, Stage},
    topic::Target,
};

/// After this long with nothing sent, someone should write a letter, though we keep trying.
pub const UNREACHABLE_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// How long the last notice of a finished watch waits for a contact.
pub const LAST_EVENT_CURRENT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How long a direct notice that has reached nobody waits for a contact.
pub const DIRECT_CURRENT_FOR: SignedDuration = SignedDuration::from_hours(3 * 24);

#[derive(Clone, Copy, PartialEq, Eq, Column, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NoticeKind {
    /// Also a change in a tool's result or in a task.
    Event,
    /// Its watch does not work.
    Trouble,
    /// Its watch may have missed an event.
    Gap,
    Direct,
    /// The news of several watches.
    Digest,
    Confirmation,
    Test,
    /// A code with which the person shows that a browser is theirs.
    Code,
    /// A contact that was added on the pages needs the approval of another.
    Approval,
    /// A contact was added on the pages.
    Addition,
    /// The contact that gets it has been removed.
    Farewell,
}

impl NoticeKind {
    /// Whether it is what the person signed up to hear. Only such a notice has receipts.
    pub fn is_news(self) -> bool {
        matches!(self, Self::Event | Self::Direct | Self::Digest)
    }

    /// Whether its words may be read again later. The others hold a code or an address.
    pub fn is_in_history(self) -> bool {
        self.is_news() || matches!(self, Self::Trouble | Self::Gap)
    }
}

/// As much of a notice as it takes to queue it.
#[derive(FromRow)]
pub struct NoticeRef {
    pub id: NoticeId,
    #[row(rename = "person_id")]
    pub person: PersonId,
    pub watch_id: Option<WatchId>,
    pub digest: String,
}

/// What a notice tells: from a row of `notices`, with its watch's `source` and `target`.
#[derive(FromRow)]
pub struct Content {
    pub kind: NoticeKind,
    pub source: Option<SourceName>,
    #[row(json)]
    pub target: Option<Target>,
    /// The watched value of a tool's result, or a task's status.
    pub value: Option<String>,
    #[row(json)]
    pub data: Object,
    #[row(json)]
    pub details: Option<Details>,
}

/// In the data of one of our own notices: the source under whose name it goes out.
pub const ON_BEHALF_OF: &str = "on_behalf_of";

/// A notice and what became of it.
pub struct Notice {
    pub id: NoticeId,
    pub kind: NoticeKind,
    /// Only news comes to have a state.
    pub state: Option<NoticeState>,
    pub seen_at: Option<Timestamp>,
    pub watch: Option<WatchId>,
    /// For a direct notice, its idempotency key.
    pub event_id: String,
    pub created_at: Timestamp,
    pub deliveries: Vec<Delivery>,
    pub content: Content,
    pub course: Course,
    pub person: Person,
}

impl Content {
    /// Whether a model wrote all of it.
    pub fn is_a_models(&self) -> bool {
        self.kind == NoticeKind::Direct
            && self.details.as_ref().is_some_and(|it| it.has_assistant_words)
    }

    pub fn question(&self) -> Option<&Question> {
        self.details.as_ref()?.question.as_ref()
    }
}

impl Notice {
    pub fn stage(&self, now: Timestamp) -> Option<Stage> {
        self.course.stage(self.content.question(), now)
    }
}

/// A notice, as its page shows it.
pub struct NoticePage {
    pub id: NoticeId,
    pub event_id: String,
    pub course: Course,
    pub content: Content,
    pub person: Person,
    pub is_seen: bool,
    pub is_overtaken: bool,
}
