//! News that waits: for the brake, for a digest, or for the end of a pause. A watch's is kept as one,
//! in a bounded size.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_profiles::Rules;
use lasthop_readings::Changes;
use lasthop_wire::events::Occurrence;
use serde::{Deserialize, Serialize};

use super::{details::Account, new_event::NewEvent, watch::Watch};

/// The most watches that one digest tells of, and about the most that one transaction releases.
const MOST_RELEASED: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct HeldNews {
    pub account: Account,
    /// The rest is of the latest event.
    pub event_id: String,
    /// As JSON text, since it may nest as deep as a parser allows.
    data: String,
    value: Option<String>,
    revision: Option<i64>,
}

#[derive(FromRow)]
pub struct Waiting {
    #[row(flatten)]
    pub watch: Watch,
    pub release_at: Timestamp,
}

/// What one transaction tells of the news that is due.
#[derive(Default)]
pub struct Releases<'a> {
    pub single: Vec<&'a Watch>,
    /// Each is one person's.
    pub digests: Vec<Vec<&'a Watch>>,
}

impl HeldNews {
    /// `changes` are what a list of several says of this event.
    pub fn with(earlier: Option<Self>, event: &NewEvent, changes: Changes) -> Self {
        let earlier = earlier.filter(|it| !it.is_overtaken_by(event.revision()));
        let mut account = earlier.map(|it| it.account).unwrap_or_default();
        account.changes.then(changes);
        account.waited = account.waited.saturating_add(1);
        Self {
            account,
            event_id: event.occurrence.event_id.clone(),
            data: event.data.clone(),
            value: event.value.clone(),
            revision: event.revision(),
        }
    }

    pub fn is_overtaken_by(&self, revision: Option<i64>) -> bool {
        self.revision.is_some() && self.revision < revision
    }

    /// One event that stands for all of it.
    pub fn into_event(self, watch: &Watch, rules: &Rules, now: Timestamp) -> NewEvent {
        let occurrence = Occurrence {
            event_id: self.event_id,
            name: watch.topic.target.name().to_owned(),
            timestamp: now.to_string(),
            data: serde_json::from_str(&self.data).unwrap_or_default(),
            cursor: None,
        };
        let event = NewEvent::new(&watch.topic.source, rules, occurrence, now);
        NewEvent { value: self.value, account: self.account, ..event.released() }
    }
}

impl<'a> Releases<'a> {
    /// `waiting` has all the held news of its people, a person at a time. A digest takes along all
    /// that waits for it.
    pub fn of(waiting: &'a [Waiting], now: Timestamp) -> Self {
        let (mut releases, mut count) = (Self::default(), 0);
        for own in waiting.chunk_by(|one, other| one.watch.person == other.watch.person) {
            let mut begun = Vec::new();
            for Waiting { watch, .. } in own.iter().filter(|it| it.release_at <= now) {
                let digest = watch.terms.digest;
                if count >= MOST_RELEASED {
                    return releases;
                } else if digest.is_none() {
                    releases.single.push(watch);
                    count += 1;
                } else if !begun.contains(&digest) {
                    let sharing =
                        own.iter().map(|it| &it.watch).filter(|it| it.terms.digest == digest);
                    let sharing = Vec::from_iter(sharing.take(MOST_RELEASED));
                    count += sharing.len();
                    releases.digests.push(sharing);
                    begun.push(digest);
                }
            }
        }
        releases
    }
}
