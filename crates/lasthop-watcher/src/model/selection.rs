//! Deliveries across all people, as an operator selects them and acts on them.

use std::{collections::BTreeMap, fmt, str::FromStr};

use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_db::FromRow;
use serde::{Serialize, Serializer};

use super::{
    delivery::DeliveryState,
    ids::{ContactId, NoticeId, ThreadId},
    person::PersonId,
};

const CONTACT_IS_REMOVED: &str = "its contact has been removed";

/// Written `NOTICE.CONTACT.REMINDER`.
#[derive(Clone, FromRow)]
pub struct DeliveryId {
    #[row(rename = "notice_id")]
    pub notice: NoticeId,
    #[row(rename = "contact_id")]
    pub contact: ContactId,
    pub reminder: u32,
}

/// A field that is `None` does not narrow the selection.
#[derive(Clone, Default, Serialize)]
pub struct Selection {
    pub state: Option<DeliveryState>,
    pub channel: Option<Kind>,
    /// An id, as it was typed.
    pub person: Option<String>,
    /// Words in the reason.
    pub reason: Option<String>,
    /// The earliest due time.
    pub since: Option<Timestamp>,
    #[serde(skip)]
    pub only: Option<DeliveryId>,
}

#[derive(Serialize)]
pub struct Listed {
    pub id: DeliveryId,
    pub notice: NoticeId,
    pub person: PersonId,
    pub channel: Kind,
    /// With most of it hidden.
    pub to: String,
    pub state: DeliveryState,
    pub reminder: u32,
    pub attempts: u32,
    pub reason: Option<String>,
    pub due_at: Timestamp,
    pub sent_at: Option<Timestamp>,
    /// Why the delivery must not be sent again.
    #[serde(rename = "barred")]
    pub blocker: Option<&'static str>,
    #[serde(skip)]
    pub thread: ThreadId,
    /// `None` if its contact has been removed.
    #[serde(skip)]
    pub lane: Option<String>,
}

#[derive(Clone, Copy, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Act {
    /// A queued delivery goes now. One that failed or was cancelled starts anew.
    Retry,
    Cancel,
}

/// What an [`Act`] does to a delivery that allows it.
pub enum Change<'a> {
    Requeue { lane: &'a str },
    Cancel,
}

#[derive(Default, Serialize)]
pub struct Acted {
    pub changed: u32,
    /// How many were left alone, for each reason.
    pub left: BTreeMap<&'static str, u32>,
}

/// What may have happened since a delivery was queued, so that it is no longer wanted.
pub struct Blockers {
    pub is_sent: bool,
    pub contact_is_removed: bool,
    pub contact_is_suppressed: bool,
    pub is_overtaken: bool,
    pub watch_was_stopped: bool,
    pub is_answered: bool,
    /// It was cancelled, or is a question that has expired.
    pub is_withdrawn: bool,
    pub is_seen: bool,
    /// It warns of trouble that is over.
    pub watch_has_recovered: bool,
}

impl Blockers {
    pub fn first(&self) -> Option<&'static str> {
        let blockers = [
            (self.is_sent, "it has been sent"),
            (self.contact_is_removed, CONTACT_IS_REMOVED),
            (self.contact_is_suppressed, "its contact is dead or unsubscribed"),
            (self.is_overtaken, "a later event has overtaken it"),
            (self.watch_was_stopped, "its watch has ended"),
            (self.is_answered, "its question has been answered"),
            (self.is_withdrawn, "its notice was cancelled or has expired"),
            (self.is_seen, "the notice has been seen"),
            (self.watch_has_recovered, "its watch works again"),
        ];
        blockers.into_iter().find_map(|(holds, blocker)| holds.then_some(blocker))
    }
}

impl Selection {
    pub fn narrowed_to(&self, id: DeliveryId) -> Self {
        Self { only: Some(id), ..self.clone() }
    }
}

impl Listed {
    /// The error says why `act` must leave this delivery alone.
    pub fn change_for(&self, act: Act) -> Result<Change<'_>, &'static str> {
        match act {
            Act::Retry => self.retry_lane().map(|lane| Change::Requeue { lane }),
            Act::Cancel if self.state == DeliveryState::Queued => Ok(Change::Cancel),
            Act::Cancel => Err("it is not queued"),
        }
    }

    /// The lane in which to send the delivery again, or why it must not be sent again.
    pub fn retry_lane(&self) -> Result<&str, &'static str> {
        match self.blocker {
            Some(blocker) => Err(blocker),
            None => self.lane.as_deref().ok_or(CONTACT_IS_REMOVED),
        }
    }

    /// A delivery that was waiting already keeps its age.
    pub fn due_at_if_retried(&self, now: Timestamp) -> Timestamp {
        if self.state == DeliveryState::Queued { self.due_at.min(now) } else { now }
    }
}

impl Acted {
    pub fn leave(&mut self, reason: &'static str) {
        *self.left.entry(reason).or_default() += 1;
    }
}

impl fmt::Display for DeliveryId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.notice, self.contact, self.reminder)
    }
}

impl Serialize for DeliveryId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for DeliveryId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let [notice, contact, reminder] = Vec::from_iter(text.trim().split('.'))[..] else {
                return None;
            };
            Some(Self {
                notice: NoticeId(notice.parse().ok()?),
                contact: contact.into(),
                reminder: reminder.parse().ok()?,
            })
        };
        read().ok_or("expected a delivery's id, as `lasthop deliveries list` gives it")
    }
}

impl fmt::Display for Acted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} changed", self.changed)?;
        self.left.iter().try_for_each(|(why, count)| write!(f, "; {count} left alone, as {why}"))
    }
}
