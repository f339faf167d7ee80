//! A watch is one person's interest in one topic.

use jiff::Timestamp;
use lasthop_db::{Column, FromRow};
use serde::{Deserialize, Serialize};

use super::{
    ids::{SubscriptionId, WatchId},
    person::PersonId,
    topic::Topic,
};

#[derive(Clone, Copy, PartialEq, Eq, Column, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum WatchState {
    /// Stored, and the source is not reached yet.
    Pending,
    Active,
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

#[derive(FromRow, Serialize)]
pub struct Watch {
    pub id: WatchId,
    #[row(rename = "person_id")]
    pub person: PersonId,
    #[row(flatten)]
    #[serde(flatten)]
    pub topic: Topic,
    pub state: WatchState,
    #[serde(rename = "mode")]
    pub way: Option<Way>,
    /// What went wrong at the source in the last check.
    pub reason: Option<String>,
    pub created_at: Timestamp,
    /// When the watch ends by itself, if no further event comes.
    pub ends_at: Option<Timestamp>,
    #[serde(skip)]
    pub stopped_at: Option<Timestamp>,
    /// Whether its person can undo the stop.
    #[serde(skip)]
    pub is_resumable: bool,
    #[serde(skip)]
    pub subscription_id: Option<SubscriptionId>,
    /// The fingerprint of the last reading of its tool or task.
    #[serde(skip)]
    pub reading: Option<String>,
    /// Whether a model chose its arguments.
    #[serde(skip)]
    pub by_assistant: bool,
    #[serde(skip)]
    pub failing_since: Option<Timestamp>,
    #[serde(skip)]
    pub refused_since: Option<Timestamp>,
    #[serde(skip)]
    pub warned_at: Option<Timestamp>,
    #[serde(skip)]
    pub gap_told_at: Option<Timestamp>,
    #[serde(skip)]
    pub has_untold_gap: bool,
    /// The highest value so far in the field that the profile orders events by.
    #[serde(skip)]
    pub revision: Option<i64>,
    /// The last of its subscription's fan-outs that was stored before it joined.
    #[serde(skip)]
    pub joined_after: i64,
    /// The last of them that was stored before its source accepted it.
    #[serde(skip)]
    pub accepted_after: i64,
    /// The last of its subscription's rounds that it has had. 0 for none.
    #[serde(skip)]
    pub round: i64,
}

impl Watch {
    /// Whether its source has yet to accept it.
    pub fn is_unaccepted(&self) -> bool {
        self.way.is_none()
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
            && all.iter().any(|other| other.topic == self.topic && rank(other) > rank(self))
    }
}

#[cfg(test)]
impl Watch {
    /// An active watch of an event, made at the epoch.
    pub fn sample() -> Self {
        let target = super::topic::Target::Event { event: "sample".into() };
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
            by_assistant: false,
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
