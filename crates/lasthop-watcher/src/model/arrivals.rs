//! What a batch of events does to their watches: the same as if they had come one by one.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ids::WatchId,
    new_event::{NewEvent, WatchAdvance},
    watch::Watch,
};

#[derive(Default)]
pub struct Arrivals<'a> {
    /// What each watch's person is to hear of: in order, and with no repeats.
    pub news: Vec<(&'a Watch, &'a NewEvent)>,
    /// For each watch, all of its events taken together.
    pub advances: BTreeMap<&'a WatchId, (&'a Watch, WatchAdvance)>,
    /// The watches whose stored notices may be overtaken, each with its latest revision.
    pub overtaking_stored: BTreeMap<&'a WatchId, i64>,
    /// The same, where some of `news` is overtaken.
    pub overtaking_new: BTreeMap<&'a WatchId, i64>,
    /// The watches that were to tell only once, and now have.
    pub spent: BTreeMap<&'a WatchId, &'a Watch>,
}

impl<'a> Arrivals<'a> {
    pub fn of(events: &[(&'a Watch, &'a NewEvent)]) -> Self {
        let (mut arrivals, mut seen, mut filters) =
            (Self::default(), BTreeSet::new(), BTreeMap::new());
        for &(watch, event) in events {
            if arrivals.spent.contains_key(&watch.id) {
                continue;
            }
            let is_current = event.advance.is_none_or(|advance| arrivals.advance(watch, advance));
            let filter = filters.entry(&watch.id).or_insert_with(|| watch.terms.filter().ok()?);
            if is_current
                && !event.is_silent
                && filter.as_ref().is_none_or(|wish| wish.admits(&event.data))
                && seen.insert((&watch.id, &event.hash))
            {
                arrivals.news.push((watch, event));
                arrivals
                    .spent
                    .extend((watch.terms.once && !watch.is_paused()).then_some((&watch.id, watch)));
            }
        }
        for (watch, event) in &arrivals.news {
            if let Some(revision) = event.revision()
                && let Some(latest) = arrivals.advances[&watch.id].1.revision
                && revision < latest
            {
                arrivals.overtaking_new.insert(&watch.id, latest);
            }
        }
        arrivals
    }

    /// Gives `false`, and changes nothing, if the watch has had an event with a higher revision.
    fn advance(&mut self, watch: &'a Watch, advance: WatchAdvance) -> bool {
        let latest = self.advances.get(&watch.id).and_then(|it| it.1.revision).or(watch.revision);
        if let Some(revision) = advance.revision {
            if Some(revision) < latest {
                return false;
            }
            if watch.revision.is_some() {
                self.overtaking_stored.insert(&watch.id, revision);
            }
        }
        let revision = advance.revision.or(latest);
        self.advances.insert(&watch.id, (watch, WatchAdvance { revision, ..advance }));
        true
    }
}
