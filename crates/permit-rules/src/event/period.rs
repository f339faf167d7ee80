use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use crate::{refusal::Refusal, town::Town};

/// `ends_at` is not part of the period, so a period may begin just as another ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
}

impl Period {
    /// A date with no time of day means the whole of that day.
    pub fn read(town: &Town, from: &str, until: &str) -> Result<Self, Refusal> {
        Self::read_as(["The start", "The end"], town, from, until)
    }

    /// `names` is what a refusal calls `from` and `until`.
    pub fn read_as(
        [start, end]: [&str; 2],
        town: &Town,
        from: &str,
        until: &str,
    ) -> Result<Self, Refusal> {
        let of = |name| move |fault| Refusal::because(format!("{name} {fault}."));
        let (starts_at, ends_at) = Refusal::both(
            town.read_time(from, |day| day).map_err(of(start)),
            town.read_time(until, |day| day.saturating_add(1.day())).map_err(of(end)),
        )?;
        if ends_at <= starts_at {
            let start = start.to_lowercase();
            return Err(Refusal::because(format!("{end} must be later than {start}.")));
        }
        Ok(Self { starts_at, ends_at })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.starts_at < other.ends_at && other.starts_at < self.ends_at
    }

    /// The period in the town's local time, worded to follow a verb.
    pub fn in_words(&self, town: &Town) -> String {
        let [from, until] = [self.starts_at, self.ends_at]
            .map(|time| town.local(time).datetime().strftime("%F %R"));
        format!("from {from} until {until}")
    }
}
