//! When the news of a person's watches goes out together.

use jiff::{Timestamp, ToSpan, civil::Time, tz::TimeZone};
use lasthop_profiles::{Period, read_typed_time};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Digest {
    /// On the person's own clock.
    At(Time),
    /// Counted from the first news that waits.
    After(Period),
}

impl Digest {
    /// For news that comes `now`. A person with no time zone counts as in UTC.
    pub fn due_at(self, zone: Option<TimeZone>, now: Timestamp) -> Timestamp {
        let time = match self {
            Self::At(time) => time,
            Self::After(period) => return now + period.0,
        };
        let zone = zone.unwrap_or(TimeZone::UTC);
        let days = zone.to_datetime(now).date().series(1.day());
        let mut times = days.filter_map(|day| zone.to_timestamp(day.to_datetime(time)).ok());
        times.find(|at| *at > now).unwrap_or(now)
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    /// A bare number could be either.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().to_lowercase();
        let digest = if text.contains(':') || text.ends_with("am") || text.ends_with("pm") {
            read_typed_time(&text).map(Self::At)
        } else {
            Period::try_from(text).ok().map(Self::After)
        };
        digest.ok_or("expected a time of day such as 08:00, or a period such as 1h")
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        match digest {
            Digest::At(time) if time.second() == 0 => time.strftime("%H:%M").to_string(),
            Digest::At(time) => time.to_string(),
            Digest::After(period) => period.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_time_or_a_period_is_the_same_digest() {
        let read = |text: &str| Digest::try_from(text.to_owned()).ok().map(String::from);
        for text in ["08:00", "8:00", " 8 AM", "08:00:00"] {
            assert_eq!(read(text).as_deref(), Some("08:00"));
        }
        assert_eq!(read("1 hour").as_deref(), Some("1h"));
        assert_eq!(["8", "25:00", "daily", "0s"].map(read), [None, None, None, None]);
    }

    #[test]
    fn a_time_of_day_follows_the_persons_clock_when_it_changes() {
        let due = |time: &str, now: &str| {
            let (digest, zone) =
                (Digest::try_from(time.to_owned()), TimeZone::get("Europe/Berlin"));
            digest.unwrap().due_at(zone.ok(), now.parse().unwrap()).to_string()
        };
        assert_eq!(due("08:00", "2027-03-27T06:59:00Z"), "2027-03-27T07:00:00Z");
        assert_eq!(due("08:00", "2027-03-27T07:00:00Z"), "2027-03-28T06:00:00Z");
        assert_eq!(due("02:30", "2027-03-27T07:00:00Z"), "2027-03-28T01:30:00Z");
    }
}
