use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use crate::{
    refusal::Refusal,
    town::Town,
    words::{Phrase, Value},
};

/// `ends_at` is not part of the period, so a period may begin just as another ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}
