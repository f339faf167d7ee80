//! What a batch of events does to their watches: the same as if they had come one by one.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ids::WatchId,
    new_event::{NewEvent, WatchAdvance},
    new_notice::NewNotice,
    watch::Watch,
};

#[derive(Default)]
pub struct Arrivals<'a> {
    /// In the order of their events, with no repeats.
    pub notices: Vec<NewNotice<'a>>,
    /// For each watch, all of its events taken together.
    pub advances: BTreeMap<&'a WatchId, WatchAdvance>,
    /// The watches whose stored notices may be overtaken, each with its latest revision.
    pub overtaking_stored: BTreeMap<&'a WatchId, i64>,
    /// The same, where some of `notices` are overtaken.
    pub overtaking_new: BTreeMap<&'a WatchId, i64>,
}

impl<'a> Arrivals<'a> {
    pub fn of(events: &[(&'a Watch, &'a NewEvent)]) -> Self {
        let (mut arrivals, mut seen) = (Self::default(), BTreeSet::new());
        for &(watch, event) in events {
            let is_current = event.advance.is_none_or(|advance| arrivals.advance(watch, advance));
            if is_current
                && let Some(notice) = event.notice_for(watch)
                && seen.insert((&watch.id, notice.event_id))
            {
                arrivals.notices.push(notice);
            }
        }
        for notice in &arrivals.notices {
            if let Some((watch, revision)) = notice.watch.zip(notice.revision)
                && let Some(latest) = arrivals.advances[watch].revision
                && revision < latest
            {
                arrivals.overtaking_new.insert(watch, latest);
            }
        }
        arrivals
    }

    /// Gives `false`, and changes nothing, if the watch has had an event with a higher revision.
    fn advance(&mut self, watch: &'a Watch, advance: WatchAdvance) -> bool {
        let latest = self.advances.get(&watch.id).and_then(|it| it.revision).or(watch.revision);
        if let Some(revision) = advance.revision {
            if Some(revision) < latest {
                return false;
            }
            if watch.revision.is_some() {
                self.overtaking_stored.insert(&watch.id, revision);
            }
        }
        let revision = advance.revision.or(latest);
        self.advances.insert(&watch.id, WatchAdvance { revision, ..advance });
        true
    }
}
