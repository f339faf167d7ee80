//! The town, and its clock.

pub(crate) mod days;

use jiff::{
    SignedDuration, Timestamp, ToSpan, ZonedDateTime,
    civil::{Date, DateTime, Time},
    fmt::temporal::Pieces,
    tz::TimeZone,
};
use lasthop_wording::{Language, Text, Wording};
use serde::Deserialize;

use crate::{
    money::Currency,
    refusal::Refusal,
    town::days::Holiday,
    words::{BUILT_IN, Value},
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Town {
    pub name: Text,
    #[serde(with = "jiff::fmt::serde::tz::required")]
    time_zone: TimeZone,
    pub(crate) reference_prefix: String,
    pub(crate) days_to_respond: u16,
    pub(crate) days_to_appeal: u16,
    /// How and where to appeal, in the town's own words.
    #[serde(default)]
    pub appeal: Text,
    #[serde(default)]
    pub currency: Currency,
    /// Otherwise a fee's VAT comes on top of its price.
    #[serde(default)]
    pub(crate) prices_include_vat: bool,
    /// For receipts.
    pub vat_id: Option<String>,
    /// From committing to having paid.
    #[serde(default = "usually::<7>")]
    pub(crate) days_to_pay: u16,
    #[serde(default = "usually::<21>")]
    pub(crate) days_to_decide: u16,
    #[serde(default = "usually::<14>")]
    pub(crate) days_to_return_deposit: u16,
    #[serde(default)]
    pub(crate) when_unanswered: Unanswered,
    #[serde(default = "usually::<4>")]
    half_day_hours: u16,
    #[serde(default)]
    holidays: Vec<Holiday>,
    /// For each citizen, so that nobody can keep the town's land for nothing.
    #[serde(default = "usual_unpaid_holds")]
    pub max_unpaid_holds: u32,
    /// The languages in which it words its bills.
    #[serde(skip, default = "built_in_wording")]
    pub wording: Wording,
}

fn built_in_wording() -> Wording {
    BUILT_IN.clone()
}

fn usual_unpaid_holds() -> u32 {
    10
}

fn usually<const N: u16>() -> u16 {
    N
}

impl Town {
    /// The language of its books and its permits.
    pub fn language(&self) -> Language<'_> {
        self.wording.usual()
    }

    pub fn local(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(self.time_zone.clone())
    }

    /// RFC 3339 with the town's offset, so that a reader sees the time on the town's clocks.
    pub fn rfc3339(&self, time: Timestamp) -> String {
        format!("{:.0}", time.display_with_offset(self.time_zone.to_offset(time)))
    }

    /// What people quote in letters and on the phone.
    pub fn reference(&self, number: i64, now: Timestamp) -> String {
        format!("{}-{}-{number:05}", self.reference_prefix, self.local(now).year())
    }

    pub(crate) fn is_holiday(&self, date: Date) -> bool {
        self.holidays.iter().any(|holiday| holiday.is_on(date))
    }

    pub(crate) fn half_day(&self) -> SignedDuration {
        SignedDuration::from_hours(self.half_day_hours.into())
    }

    pub(crate) fn at(&self, day: Date, hour: i8) -> Timestamp {
        self.time_zone.to_timestamp(day.at(hour, 0, 0, 0)).unwrap_or(Timestamp::MAX)
    }

    /// The same time of day, unless the clocks then skip or repeat that time.
    pub(crate) fn days_after(&self, time: Timestamp, days: i32) -> Option<Timestamp> {
        let local = self.local(time).datetime().checked_add(days.days()).ok()?;
        self.time_zone.to_ambiguous_timestamp(local).unambiguous().ok()
    }

    /// The same time of day, or the next that the clocks show.
    pub(crate) fn about_days_after(&self, time: Timestamp, days: i32) -> Timestamp {
        let local = self.local(time).datetime().saturating_add(days.days());
        self.time_zone.to_timestamp(local).unwrap_or(Timestamp::MAX)
    }

    pub(crate) fn last_second_of(&self, day: Date) -> Timestamp {
        self.time_zone.to_timestamp(day.at(23, 59, 59, 0)).unwrap_or(Timestamp::MAX)
    }

    /// The last second of the day that is `days` after today.
    pub(crate) fn deadline(&self, now: Timestamp, days: u16) -> Timestamp {
        self.last_second_of(self.local(now).date().saturating_add(i32::from(days).days()))
    }

    /// Reads RFC 3339, or the town's local time if there is no offset. A bare date becomes the
    /// midnight that `whole_day` picks.
    pub(crate) fn read_time(
        &self,
        name: Value,
        text: &str,
        whole_day: fn(Date) -> Date,
    ) -> Result<Timestamp, Refusal> {
        let unreadable = || refusal!("refusal.unreadable-time", name = name.clone());
        let pieces = Pieces::parse(text.trim()).map_err(|_| unreadable())?;
        if !(2000..3000).contains(&pieces.date().year()) {
            return Err(unreadable());
        }
        let local = match pieces.time() {
            Some(time) => DateTime::from_parts(pieces.date(), time),
            None => DateTime::from_parts(whole_day(pieces.date()), Time::midnight()),
        };
        let reading = self.time_zone.to_ambiguous_timestamp(local);
        match (pieces.to_numeric_offset(), pieces.time()) {
            (Some(offset), _) => offset.to_timestamp(local).map_err(|_| unreadable()),
            (None, None) => reading.compatible().map_err(|_| unreadable()),
            (None, Some(_)) => {
                reading.unambiguous().map_err(|_| refusal!("refusal.ambiguous-time", name))
            }
        }
    }
}

/// What becomes of an application when a request for documents goes unanswered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unanswered {
    #[default]
    Expire,
    Deny,
    /// A clerk decides with the documents that have been filed.
    Review,
}

/// The time limits of one permit type.
pub struct Terms<'a> {
    pub(crate) town: &'a Town,
    pub(crate) days_to_decide: u16,
    pub(crate) when_unanswered: Unanswered,
}
