use jiff::{Timestamp, civil::Time, tz::TimeZone};
use serde::{Deserialize, Deserializer, Serialize, de};

/// In the person's own time zone. If `from` equals `until`, there are no quiet hours.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuietHours {
    #[serde(deserialize_with = "time_of_day")]
    pub from: Time,
    #[serde(deserialize_with = "time_of_day")]
    pub until: Time,
}

/// Also accepts an hour without its leading zero, such as `8:00`.
pub fn read_time(text: &str) -> Option<Time> {
    Time::strptime("%H:%M", text.trim()).or_else(|_| text.parse()).ok()
}

/// From a text field, where `22`, `22.30`, `2230`, `22h30` and `10:30 pm` all occur.
pub fn read_typed_time(text: &str) -> Option<Time> {
    let text = text.to_lowercase().replace([' ', '\u{a0}'], "").replace("uhr", "");
    let text = text.replace(".m.", "m").replace(['.', 'h'], ":");
    let text = text.trim_end_matches(':');
    let forms = ["%H:%M", "%H", "%I:%M%p", "%I%p", "%H:%M:%S"];
    let is_run_together = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit());
    match text {
        "24" | "24:00" => Some(Time::MIN),
        _ if is_run_together => Time::strptime("%H%M", text).ok(),
        _ => forms.into_iter().find_map(|form| Time::strptime(form, text).ok()),
    }
}

fn time_of_day<'de, D: Deserializer<'de>>(text: D) -> Result<Time, D::Error> {
    let time = read_time(&String::deserialize(text)?);
    time.ok_or_else(|| de::Error::custom("expected a time from 00:00 to 23:59"))
}

impl QuietHours {
    pub const NONE: Self = Self { from: Time::MIN, until: Time::MIN };

    /// When the quiet hours end, if they are on at `now`.
    pub fn end(self, now: Timestamp, zone: &TimeZone) -> Option<Timestamp> {
        let (Self { from, until }, local) = (self, zone.to_datetime(now));
        let day = match (from <= local.time(), local.time() < until) {
            (true, true) => local.date(),
            (false, true) if until < from => local.date(),
            (true, false) if until < from => local.date().tomorrow().ok()?,
            _ => return None,
        };
        // When clocks go back, the end time may occur twice, and the first occurrence may be over
        // already.
        let end = zone.to_ambiguous_timestamp(day.to_datetime(until));
        [end.compatible(), end.later()].into_iter().flatten().find(|&end| end > now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_as_people_type_it_or_not_at_all() {
        for typed in ["22:30", " 22.30 ", "2230", "22h30", "10:30 PM", "10.30 p.m.", "22:30 Uhr"] {
            assert_eq!(read_typed_time(typed), Some(Time::constant(22, 30, 0, 0)), "{typed}");
        }
        for typed in ["8", "08", "8h", "8am", "8:00", "0800"] {
            assert_eq!(read_typed_time(typed), Some(Time::constant(8, 0, 0, 0)), "{typed}");
        }
        for typed in ["", "late", "25", "22:61", "22:--", "123"] {
            assert_eq!(read_typed_time(typed), None, "{typed}");
        }
    }

    #[test]
    fn they_end_by_the_local_clock_also_when_that_changes() {
        let berlin = TimeZone::get("Europe/Berlin").unwrap();
        for (from, until, now, end) in [
            ("22:00", "08:00", "2027-03-26T21:00Z", Some("2027-03-27T07:00Z")),
            ("22:00", "08:00", "2027-03-27T23:30Z", Some("2027-03-28T06:00Z")),
            ("22:00", "08:00", "2027-03-28T06:00Z", None),
            ("22:00", "08:00", "2027-03-26T20:59Z", None),
            ("1:00", "15:00:00", "2027-03-26T12:30Z", Some("2027-03-26T14:00Z")),
            ("13:00", "15:00", "2027-03-26T15:30Z", None),
            ("22:00", "02:30", "2027-03-27T23:00Z", Some("2027-03-28T01:30Z")),
            ("22:00", "02:30", "2027-10-31T01:10Z", Some("2027-10-31T01:30Z")),
            ("09:00", "09:00", "2027-03-26T08:00Z", None),
        ] {
            let hours =
                QuietHours { from: read_time(from).unwrap(), until: read_time(until).unwrap() };
            let end = end.map(|end| end.parse().unwrap());
            assert_eq!(hours.end(now.parse().unwrap(), &berlin), end, "{from}-{until} at {now}");
        }
    }
}
