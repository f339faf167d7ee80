//! What a subscription has to tell its watches at one time: a gap, events, or both.
//!
//! A bulletin that is too much for one transaction is stored as a numbered *fan-out*. It then reaches
//! the watches that it would have reached at once, since a watch notes the last fan-out when it joins
//! and when it is accepted.

use std::{collections::BTreeSet, mem};

use jiff::Timestamp;
use lasthop_db::number_id;
use lasthop_wire::events::Occurrence;
use serde::{Deserialize, Serialize, Serializer, ser::Error};

use super::{
    gap::Uptime,
    ids::WatchId,
    new_event::NewEvent,
    watch::{Watch, Way},
};

/// The most notices that one transaction makes for one subscription.
pub const CHUNK: usize = 128;

number_id!(FanOutId);

/// It is stored with each event as JSON text, since an event may be nested as deep as a parser allows.
#[derive(Serialize, Deserialize)]
pub struct Bulletin<Event> {
    /// When it came in.
    pub at: Timestamp,
    /// It is told before the events, whatever their audience.
    pub gap: Option<Gap>,
    pub events: Vec<Event>,
    pub audience: Audience,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Gap {
    pub way: Way,
    /// When the process that found it had started.
    pub opened_at: Timestamp,
}

/// Whose news the events are. A newcomer is a watch that its source has yet to accept.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    Everyone,
    /// No more watches than one transaction may read.
    Only(BTreeSet<WatchId>),
    /// A newcomer gets no event from before it was made.
    NoBacklogForNewcomers,
    /// These watches get no event from before they were made.
    NoBacklogFor(BTreeSet<WatchId>),
}

impl FanOutId {
    /// For a bulletin that is told at once, and so comes after every fan-out.
    pub const NOT_STORED: Self = Self(i64::MAX);

    pub fn found_unaccepted(self, watch: &Watch) -> bool {
        watch.is_unaccepted() || watch.accepted_after >= self.0
    }
}

impl Audience {
    pub fn includes(&self, watch: &Watch, is_newcomer: bool, event: &Occurrence) -> bool {
        watch.topic.target.event() == Some(&event.name)
            && match self {
                Self::Everyone => true,
                Self::Only(watches) => watches.contains(&watch.id),
                Self::NoBacklogForNewcomers => !(is_newcomer && predates(event, watch)),
                Self::NoBacklogFor(late) => !(late.contains(&watch.id) && predates(event, watch)),
            }
    }
}

impl Bulletin<Occurrence> {
    /// What cannot be read becomes a gap, or it would block all that comes after it.
    pub fn read(stored: &str, uptime: Uptime) -> Self {
        let lost = Some(Gap { way: Way::Webhook, opened_at: uptime.opened_at });
        let Ok(Bulletin::<String> { at, gap, events: texts, audience }) =
            serde_json::from_str(stored)
        else {
            return Self {
                at: uptime.now,
                gap: lost,
                events: vec![],
                audience: Audience::Everyone,
            };
        };
        let events = Vec::from_iter(texts.iter().filter_map(|it| serde_json::from_str(it).ok()));
        Self { at, gap: gap.or(lost.filter(|_| events.len() < texts.len())), events, audience }
    }
}

impl Bulletin<&NewEvent> {
    /// The watches that it is for, if it names them.
    pub fn addressees(&self) -> Option<&BTreeSet<WatchId>> {
        match &self.audience {
            Audience::Only(watches) if self.gap.is_none() => Some(watches),
            _ => None,
        }
    }

    /// The work of telling one watch, in ordinary notices.
    pub fn weight(&self) -> usize {
        usize::from(self.gap.is_some()) + self.events.iter().map(|it| it.weight()).sum::<usize>()
    }

    /// In order, as bulletins that one watch can be told in one chunk.
    pub fn in_parts(&self) -> Vec<Self> {
        let part = |gap| Self { at: self.at, gap, events: vec![], audience: self.audience.clone() };
        let (mut parts, mut last) = (Vec::new(), part(self.gap));
        for &event in &self.events {
            if !last.events.is_empty() && last.weight() + event.weight() > CHUNK {
                parts.push(mem::replace(&mut last, part(None)));
            }
            last.events.push(event);
        }
        parts.push(last);
        parts
    }
}

impl Serialize for NewEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(&*self.occurrence).map_err(Error::custom)?.serialize(serializer)
    }
}

/// For a watch that has joined others, whose backlog is not its news.
fn predates(event: &Occurrence, watch: &Watch) -> bool {
    event.timestamp.parse().is_ok_and(|at: Timestamp| match at.subsec_nanosecond() {
        // Many sources cut their times to the second.
        0 => at.as_second() < watch.created_at.as_second(),
        _ => at < watch.created_at,
    })
}
