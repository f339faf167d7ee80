use jiff::{
    SignedDuration, Timestamp, ToSpan,
    civil::{Date, Time},
};
use serde::{Deserialize, Serialize};

use crate::{
    refusal::Refusal,
    town::Town,
    words::{Phrase, Value},
};

/// An event that ends by this hour has had a late night, not another day.
const NIGHT_ENDS_AT: i8 = 6;

/// `ends_at` is not part of the period, so a period may begin just as another ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Period {
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
}

impl Period {
    /// A date with no time of day means the whole of that day.
    pub fn read(town: &Town, from: &str, until: &str) -> Result<Self, Refusal> {
        let names = [phrase!("field.starts_at"), phrase!("field.ends_at")].map(Value::from);
        Self::read_named(names, phrase!("refusal.end-before-start"), town, [from, until])
    }

    /// `names` are those of the two arguments, for a refusal.
    pub fn read_as(
        names: [&'static str; 2],
        town: &Town,
        from: &str,
        until: &str,
    ) -> Result<Self, Refusal> {
        let [start, end] = names;
        let if_backwards = phrase!("refusal.backwards", start, end);
        Self::read_named(names.map(Value::Field), if_backwards, town, [from, until])
    }

    fn read_named(
        [start, end]: [Value; 2],
        if_backwards: Phrase,
        town: &Town,
        [from, until]: [&str; 2],
    ) -> Result<Self, Refusal> {
        let (starts_at, ends_at) = Refusal::both(
            town.read_time(start, from, |day| day),
            town.read_time(end, until, |day| day.saturating_add(1.day())),
        )?;
        if ends_at <= starts_at {
            Err(if_backwards.into())
        } else {
            Ok(Self { starts_at, ends_at })
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.starts_at < other.ends_at && other.starts_at < self.ends_at
    }

    /// The period in the town's local time, worded to follow a verb.
    pub fn in_words(&self, town: &Town) -> Phrase {
        let [from, until] = [self.starts_at, self.ends_at].map(|time| town.local(time).datetime());
        phrase!("refusal.period", from, until)
    }

    /// The period by itself, as in a list.
    pub fn as_an_item(&self, town: &Town) -> Phrase {
        let [from, until] = [self.starts_at, self.ends_at].map(|time| town.local(time).datetime());
        match self.first_and_last_day(town) {
            (day, last) if [from, until].iter().all(|it| it.time() == Time::midnight()) => {
                if day == last {
                    phrase!("times.day", day)
                } else {
                    phrase!("times.days", day, last)
                }
            }
            (day, last) if day == last => {
                phrase!("times.hours", day, from = from.time(), until = until.time())
            }
            _ => phrase!("times.long", from, until),
        }
    }

    /// The day on which it starts.
    pub fn day(&self, town: &Town) -> Date {
        town.local(self.starts_at).date()
    }

    /// Each of its days, with how long it lasts on that day.
    pub(crate) fn days(self, town: &Town) -> impl Iterator<Item = (Date, SignedDuration)> {
        self.by_day(town).into_iter().map(|part| (part.day(town), part.length()))
    }

    /// Its part of each of its days.
    pub(crate) fn by_day(self, town: &Town) -> Vec<Self> {
        let (first, last) = self.first_and_last_day(town);
        let part = |date: Date| Self {
            starts_at: town.at(date, 0).max(self.starts_at),
            ends_at: if date == last { self.ends_at } else { town.at(date + 1.day(), 0) },
        };
        first.series(1.day()).take_while(|&date| date <= last).map(part).collect()
    }

    pub(crate) fn first_and_last_day(&self, town: &Town) -> (Date, Date) {
        let (first, last) = (self.day(town), town.local(self.ends_at).date());
        let is_a_late_night = last > first && self.ends_at <= town.at(last, NIGHT_ENDS_AT);
        (first, if is_a_late_night { last - 1.day() } else { last })
    }

    pub(crate) fn length(&self) -> SignedDuration {
        self.ends_at.duration_since(self.starts_at)
    }

    pub(crate) fn hours_begun(&self) -> u32 {
        self.length().unsigned_abs().as_nanos().div_ceil(3600 * 1_000_000_000) as u32
    }

    /// The same hours by the town's clocks, on another day. An hour that the clocks skip there
    /// comes an hour later.
    pub(crate) fn on(&self, day: Date, town: &Town) -> Self {
        let days = (day - self.day(town)).get_days();
        let [starts_at, ends_at] =
            [self.starts_at, self.ends_at].map(|time| town.about_days_after(time, days));
        let ends_at = if ends_at > starts_at { ends_at } else { starts_at + self.length() };
        Self { starts_at, ends_at }
    }
}
