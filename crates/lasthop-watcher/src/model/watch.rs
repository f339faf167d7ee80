//! A watch is one person's interest in one topic.

use jiff::Timestamp;
use lasthop_db::{Column, FromRow};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    brake::Brake,
    ids::{SubscriptionId, WatchId},
    person::PersonId,
    terms::Terms,
    topic::{Target, Topic},
};

#[derive(Clone, Copy, PartialEq, Eq, Column, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum WatchState {
    /// Stored, and the source is not reached yet.
    Pending,
    Active,
    /// Its news waits until it is resumed.
    Paused,
    Done,
    /// The source refuses the watch or is gone. The watch may recover.
    Failed,
}

/// How a source's news reaches us.
#[derive(
    Clone, Copy, PartialEq, Eq, Column, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Way {
    Webhook,
    Stream,
    Poll,
    Tool,
    Task,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoppedBy {
    /// On their own page, where they can undo the stop.
    Person,
    /// A host, an assistant or an operator.
    Program,
}

/// Who wrote a watch's label and its arguments. It is stored as its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Host = 0,
    /// By a key, at `/mcp`.
    Assistant = 1,
    /// By `lasthop mcp`, which the person runs themselves.
    LocalAssistant = 2,
}

impl From<i64> for Author {
    fn from(number: i64) -> Self {
        match number {
            0 => Self::Host,
            2 => Self::LocalAssistant,
            _ => Self::Assistant,
        }
    }
}

#[derive(FromRow)]
pub struct Watch {
    pub id: WatchId,
    #[row(rename = "person_id")]
    pub person: PersonId,
    #[row(flatten)]
    pub topic: Topic,
    #[row(json)]
    pub terms: Terms,
    pub state: WatchState,
    pub way: Option<Way>,
    /// What went wrong at the source in the last check.
    pub reason: Option<String>,
    pub created_at: Timestamp,
    /// When the watch ends by itself, if no further event comes.
    pub ends_at: Option<Timestamp>,
    pub stopped_at: Option<Timestamp>,
    /// When what it waited for came about.
    pub finished_at: Option<Timestamp>,
    /// Whether its person can undo the stop.
    pub is_resumable: bool,
    pub subscription_id: Option<SubscriptionId>,
    /// The fingerprint of the last reading of its tool or task.
    pub reading: Option<String>,
    /// That reading as JSON, shortened if it is long.
    pub last_value: Option<String>,
    /// Whether its conditions held at that reading.
    pub holds: Option<bool>,
    /// When its source last answered. It is loaded only for a watch that is to be shown.
    #[row(skip)]
    pub checked_at: Option<Timestamp>,
    #[row(rename = "by_assistant", from = i64)]
    pub author: Author,
    #[row(flatten)]
    pub brake: Brake,
    pub has_held_news: bool,
    pub failing_since: Option<Timestamp>,
    pub refused_since: Option<Timestamp>,
    pub warned_at: Option<Timestamp>,
    pub gap_told_at: Option<Timestamp>,
    pub has_untold_gap: bool,
    /// The highest value so far in the field that the profile orders events by.
    pub revision: Option<i64>,
    /// The last of its subscription's fan-outs that was stored before it joined.
    pub joined_after: i64,
    /// The last of them that was stored before its source accepted it.
    pub accepted_after: i64,
    /// The last of its subscription's rounds that it has had. 0 for none.
    pub round: i64,
}

impl Watch {
    /// Whether its source has yet to accept it.
    pub fn is_unaccepted(&self) -> bool {
        self.way.is_none()
    }

    pub fn is_paused(&self) -> bool {
        self.state == WatchState::Paused
    }

    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.topic == other.topic && self.terms == other.terms
    }

    pub fn last_reading(&self) -> Option<Value> {
        serde_json::from_str(self.last_value.as_ref()?).ok()
    }

    pub fn ended_because(&self) -> Option<&'static str> {
        let cause = match (self.finished_at, &self.topic.target) {
            _ if self.stopped_at.is_some() => "it was stopped",
            (None, _) => "no more news was to come",
            _ if self.terms.once => "it was to tell only once",
            (_, Target::Task { .. }) => "its task ended",
            _ => "a value in `until` was reached",
        };
        (self.state == WatchState::Done).then_some(cause)
    }

    /// Whether its last check failed.
    pub fn is_failing(&self) -> bool {
        self.failing_since.is_some()
    }

    /// Whether its person has been told of the present run of failures.
    pub fn is_warned(&self) -> bool {
        self.is_failing() && self.warned_at >= self.failing_since
    }

    /// Whether it has ended, and another of its person's watches has taken over its topic.
    pub fn is_replaced_among(&self, all: &[Self]) -> bool {
        let rank = |watch: &Self| (watch.state != WatchState::Done, watch.created_at);
        self.state == WatchState::Done
            && all.iter().any(|other| other.asks_the_same_as(self) && rank(other) > rank(self))
    }
}

/// As commands and tools show it.
impl Serialize for Watch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own = json!({
            "id": self.id, "person": self.person, "state": self.state, "mode": self.way,
            "reason": self.reason, "created_at": self.created_at, "ends_at": self.ends_at,
            "last_value": self.last_reading(), "holds": self.holds, "checked_at": self.checked_at,
            "ended_because": self.ended_because(),
        });
        let parts = [own, json!(self.topic), json!(self.terms)];
        serializer.collect_map(parts.iter().filter_map(Value::as_object).flatten())
    }
}

#[cfg(test)]
impl Watch {
    /// An active watch of an event, made at the epoch.
    pub fn sample() -> Self {
        let target = Target::Event { event: "sample".into() };
        Self {
            id: "wat_sample".into(),
            person: "ada".parse().unwrap(),
            topic: Topic { source: "sample".into(), target, arguments: Default::default() },
            state: WatchState::Active,
            way: Some(Way::Poll),
            reason: None,
            created_at: Timestamp::UNIX_EPOCH,
            ends_at: None,
            stopped_at: None,
            is_resumable: false,
            subscription_id: Some("sub_sample".into()),
            reading: None,
            last_value: None,
            holds: None,
            checked_at: None,
            author: Author::Host,
            brake: Brake::default(),
            has_held_news: false,
            terms: Terms::default(),
            finished_at: None,
            failing_since: None,
            refused_since: None,
            warned_at: None,
            gap_told_at: None,
            has_untold_gap: false,
            revision: None,
            joined_after: 0,
            accepted_after: 0,
            round: 1,
        }
    }
}
