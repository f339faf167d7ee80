//! Days as a catalogue names them: holidays, the two ends of a season, and the first day of a
//! price.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::words::{Phrase, Value};

/// A day in any year, written `MM-DD`. Held as a date in a leap year, so that 02-29 is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct DayOfYear(Date);

impl From<Date> for DayOfYear {
    fn from(date: Date) -> Self {
        Self(jiff::civil::date(2000, date.month(), date.day()))
    }
}

impl From<DayOfYear> for String {
    fn from(DayOfYear(date): DayOfYear) -> Self {
        date.strftime("%m-%d").to_string()
    }
}

impl TryFrom<String> for DayOfYear {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let date = format!("2000-{}", text.trim()).parse();
        date.map(Self).map_err(|_| "expected the month and then the day, such as \"09-30\"")
    }
}

/// A season includes its first and last day, and may run over New Year.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Season {
    from: DayOfYear,
    until: DayOfYear,
}

impl Season {
    pub fn contains(&self, date: Date) -> bool {
        let (has_begun, is_not_over) = (self.from <= date.into(), self.until >= date.into());
        if self.from <= self.until { has_begun && is_not_over } else { has_begun || is_not_over }
    }

    pub fn as_reason(&self) -> Phrase {
        let [from, until] = [self.from, self.until].map(|day| Value::DayOfYear(day.0));
        phrase!("refusal.out-of-season", from, until)
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Holiday {
    /// `None` for a holiday that comes every year.
    year: Option<i16>,
    day: DayOfYear,
}

impl Holiday {
    pub fn is_on(&self, date: Date) -> bool {
        self.day == date.into() && self.year.is_none_or(|year| year == date.year())
    }
}

impl TryFrom<toml::Value> for Holiday {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = text_of(&value);
        if let Ok(Day(date)) = Day::try_from(value) {
            return Ok(Self { year: Some(date.year()), day: date.into() });
        }
        let form = "expected a date such as 2027-03-29, or \"12-25\" for one that comes every year";
        Ok(Self { year: None, day: text.try_into().map_err(|_| form)? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Day(pub Date);

impl TryFrom<toml::Value> for Day {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        text_of(&value).trim().parse().map(Self).map_err(|_| "expected a date such as 2028-01-01")
    }
}

/// TOML has dates both with and without quotes.
fn text_of(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
