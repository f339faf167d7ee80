//! Decides which of a watch's events are told now, and which wait.

use std::borrow::Cow;

use jiff::{Timestamp, tz::TimeZone};
use lasthop_readings::Changes;

use super::{
    brake::Brake,
    held::HeldNews,
    new_event::{NewEvent, Urgency},
    watch::Watch,
};

pub struct Gate<'a> {
    pub watch: &'a Watch,
    /// `None` at a source that has the brake off.
    brake: Option<Brake>,
    pub held: Option<HeldNews>,
}

impl<'a> Gate<'a> {
    pub fn new(watch: &'a Watch, has_brake: bool) -> Self {
        Self { watch, brake: has_brake.then_some(watch.brake), held: None }
    }

    /// Whether this many ordinary events would all go at once.
    pub fn is_open_to(&self, events: usize, now: Timestamp) -> bool {
        let before_last = |brake| (1..events).fold(brake, |it: Brake, _| it.pressed(now));
        let Watch { has_held_news, terms, .. } = self.watch;
        let is_braked = self.brake.is_some_and(|brake| before_last(brake).is_on(now));
        !(is_braked || *has_held_news || self.watch.is_paused() || terms.digest.is_some())
    }

    /// For an event that is no repeat. Gives what to tell now, if anything. `listed` is what a list of
    /// several would say of the event.
    pub fn pass<'e>(
        &mut self,
        event: &'e NewEvent,
        listed: impl FnOnce() -> Changes,
        now: Timestamp,
    ) -> Option<Cow<'e, NewEvent>> {
        let (is_paused, has_digest) = (self.watch.is_paused(), self.watch.terms.digest.is_some());
        let waits = match event.urgency {
            _ if is_paused => true,
            Urgency::NeedsAction => false,
            _ if has_digest => true,
            Urgency::Ending => false,
            Urgency::Ordinary => self.held.is_some() || self.brake.is_some_and(|it| it.is_on(now)),
        };
        if waits {
            let mut held = HeldNews::with(self.held.take(), event, listed());
            held.account.was_braked |= !is_paused && !has_digest;
            self.held = Some(held);
            return None;
        }
        self.brake = self.brake.map(|brake| brake.pressed(now));
        Some(match self.held.take_if(|_| !has_digest) {
            Some(earlier) => {
                let mut account = HeldNews::with(Some(earlier), event, listed()).account;
                account.was_braked = false;
                Cow::Owned(NewEvent { account, ..event.clone() })
            }
            None => Cow::Borrowed(event),
        })
    }

    /// For news that begins to wait now. `None` while the watch is paused.
    pub fn release_at(&self, zone: Option<TimeZone>, now: Timestamp) -> Option<Timestamp> {
        let by_digest = self.watch.terms.digest.map(|digest| digest.due_at(zone, now));
        let at = by_digest.or(self.brake.and_then(|brake| brake.until)).unwrap_or(now);
        (!self.watch.is_paused()).then_some(at)
    }
}
