//! How one plan differs from another.

use jiff::Timestamp;
use lasthop_wording::Language;
use serde::{Deserialize, Serialize};

use crate::{
    event::{Area, Period, Plan},
    refusal::Refusal,
    town::Town,
    words::Value,
};

/// More occasions than this are counted, and not listed.
const MOST_LISTED: usize = 10;

/// Each pair is the old value and the new one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Difference {
    pub dropped: Vec<Period>,
    pub added: Vec<Period>,
    /// By name.
    pub place: Option<[String; 2]>,
    area: Option<(Option<Area>, Area)>,
    attendees: Option<[u32; 2]>,
    /// Cancelled dates have ended a change that was open.
    ends_a_change: bool,
}

impl Difference {
    pub fn between(old: &Plan, new: &Plan) -> Self {
        let only_in = |one: &Plan, other: &Plan| {
            let others = Vec::from_iter(other.occasions());
            one.occasions().filter(|it| others.binary_search(it).is_err()).collect()
        };
        Self {
            dropped: only_in(old, new),
            added: only_in(new, old),
            place: None,
            area: new.area.filter(|_| old.area != new.area).map(|area| (old.area, area)),
            attendees: (old.attendees != new.attendees).then_some([old.attendees, new.attendees]),
            ends_a_change: false,
        }
    }

    pub fn cancelling(dropped: Vec<Period>, ends_a_change: bool) -> Self {
        Self { dropped, ends_a_change, ..Self::default() }
    }

    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    /// The first moment at which it matters which of the two plans stands. The past cannot be
    /// changed, so that must be to come. `old` is the plan that it was measured from.
    pub fn matters_from(
        &self,
        old: &Plan,
        town: &Town,
        now: Timestamp,
    ) -> Result<Timestamp, Refusal> {
        let parts_at = |one: &Period, others: &[Period]| {
            let same_start = others.iter().find(|other| other.starts_at == one.starts_at);
            same_start.map_or(old.held(*one, town).starts_at, |it| it.ends_at.min(one.ends_at))
        };
        let dropped = self.dropped.iter().map(|it| parts_at(it, &self.added));
        let added = self.added.iter().map(|it| parts_at(it, &self.dropped));
        let is_for_every_occasion =
            self.place.is_some() || self.area.is_some() || self.attendees.is_some();
        let next =
            old.occasions().map(|it| old.held(it, town).starts_at).find(|&start| start > now);
        let of_the_rest = is_for_every_occasion.then(|| next.unwrap_or(old.ends_at()));
        let first = dropped.chain(added).chain(of_the_rest).min();
        first.filter(|&first| first > now).ok_or_else(|| refusal!("refusal.changing-the-past"))
    }

    /// One line for each thing that differs.
    pub fn worded(&self, town: &Town, language: Language) -> Vec<String> {
        let list = |periods: &[Period]| match periods {
            [first, .., last] if periods.len() > MOST_LISTED => {
                let [first, last] = [first, last].map(|it| it.as_an_item(town));
                phrase!("times.many", count = periods.len(), first, last).into()
            }
            _ => Value::from_iter(periods.iter().map(|it| it.as_an_item(town))),
        };
        let times = match (&self.dropped[..], &self.added[..]) {
            ([], []) => None,
            (old, []) => Some(phrase!("difference.dropped", old = list(old))),
            (old, new) => Some(phrase!("difference.times", old = list(old), new = list(new))),
        };
        let place = self.place.as_ref().map(|[old, new]| phrase!("difference.place", old, new));
        let area = self.area.map(|(old, new)| match old {
            Some(old) => phrase!("difference.area", old, new),
            None => phrase!("difference.area-stated", new),
        });
        let attendees = self.attendees.map(|[old, new]| phrase!("difference.attendees", old, new));
        let ended = self.ends_a_change.then(|| phrase!("difference.ends-a-change"));
        [times, place, area, attendees, ended]
            .into_iter()
            .flatten()
            .map(|it| it.for_a_person(language))
            .collect()
    }
}
