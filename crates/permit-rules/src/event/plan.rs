use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{event::Period, refusal::Refusal, town::Town, words::Value};

const MOST_ATTENDEES: u32 = 1_000_000;
const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24 + 1);
const MOST_WORKING_DAYS: u16 = 60;
/// An event that ends by this hour has had a late night, not another day.
const NIGHT_ENDS_AT: i8 = 6;

/// When the citizen wants the land, and for how many people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub attendees: u32,
    /// Whole days before the event's first day, and after its last day.
    pub setup_days: u16,
    pub takedown_days: u16,
}

impl Plan {
    /// A date with no time of day means the whole of that day.
    pub fn read(
        town: &Town,
        [starts_at, ends_at]: [&str; 2],
        attendees: i64,
        [setup_days, takedown_days]: [i64; 2],
    ) -> Result<Self, Refusal> {
        let period = Period::read_as(["starts_at", "ends_at"], town, starts_at, ends_at);
        let period = period.and_then(|it| match it.ends_at.duration_since(it.starts_at) {
            length if length > LONGEST => Err(refusal!("refusal.over-a-year")),
            _ => Ok(it),
        });
        let attendees = number_in("attendees", attendees, 1, MOST_ATTENDEES);
        let working_days = Refusal::both(
            number_in("setup_days", setup_days, 0, MOST_WORKING_DAYS),
            number_in("takedown_days", takedown_days, 0, MOST_WORKING_DAYS),
        );
        let ((Period { starts_at, ends_at }, attendees), (setup_days, takedown_days)) =
            Refusal::both(Refusal::both(period, attendees), working_days)?;
        Ok(Self { starts_at, ends_at, attendees, setup_days, takedown_days })
    }

    /// For how long the event needs the place, with setting up and taking down.
    pub fn held(&self, town: &Town) -> Period {
        let (first, last) = self.first_and_last_day(town);
        let (before, after) = (i32::from(self.setup_days), i32::from(self.takedown_days));
        Period {
            starts_at: if before == 0 { self.starts_at } else { town.at(first - before.days(), 0) },
            ends_at: if after == 0 { self.ends_at } else { town.at(last + (after + 1).days(), 0) },
        }
    }

    /// The town's deadline of `days`, brought forward to when the place is first needed, unless
    /// that time has passed.
    pub(crate) fn deadline(&self, town: &Town, now: Timestamp, days: u16) -> Timestamp {
        let (usual, needed) = (town.deadline(now, days), self.held(town).starts_at);
        if needed > now { usual.min(needed) } else { usual }
    }

    /// Each of the event's days, with how long the event lasts on that day.
    pub(crate) fn days(&self, town: &Town) -> Vec<(Date, SignedDuration)> {
        let (first, last) = self.first_and_last_day(town);
        let length_on = |date: Date| {
            let until = if date == last { self.ends_at } else { town.at(date + 1.day(), 0) };
            (date, until.duration_since(town.at(date, 0).max(self.starts_at)))
        };
        first.series(1.day()).take_while(|&date| date <= last).map(length_on).collect()
    }

    /// The days of setting up and of taking down.
    pub(crate) fn working_days(&self, town: &Town) -> impl Iterator<Item = Date> {
        let (first, last) = self.first_and_last_day(town);
        let before = first.series((-1).day()).skip(1).take(self.setup_days.into());
        before.chain(last.series(1.day()).skip(1).take(self.takedown_days.into()))
    }

    pub(crate) fn length(&self) -> SignedDuration {
        self.ends_at.duration_since(self.starts_at)
    }

    pub(crate) fn hours_begun(&self) -> u32 {
        self.length().unsigned_abs().as_nanos().div_ceil(3600 * 1_000_000_000) as u32
    }

    /// The same hours on other days. `None` where the clocks skip or repeat those hours.
    pub(crate) fn moved_by(&self, days: i32, town: &Town) -> Option<Self> {
        let [starts_at, ends_at] =
            [self.starts_at, self.ends_at].map(|time| town.days_after(time, days));
        Some(Self { starts_at: starts_at?, ends_at: ends_at?, ..self.clone() })
    }

    fn first_and_last_day(&self, town: &Town) -> (Date, Date) {
        let (first, last) = (town.local(self.starts_at).date(), town.local(self.ends_at).date());
        let is_a_late_night = last > first && self.ends_at <= town.at(last, NIGHT_ENDS_AT);
        (first, if is_a_late_night { last - 1.day() } else { last })
    }
}

fn number_in<T>(name: &'static str, given: i64, least: T, most: T) -> Result<T, Refusal>
where
    T: TryFrom<i64> + PartialOrd + Into<Value>,
{
    let number = T::try_from(given).ok().filter(|number| *number >= least && *number <= most);
    number.ok_or_else(|| refusal!("refusal.out-of-range", name = Value::Field(name), least, most))
}
