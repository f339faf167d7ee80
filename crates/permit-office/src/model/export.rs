//! What a clerk may choose about an export.

use std::ops::Range;

use anyhow::{Result, ensure};
use jiff::{Timestamp, civil::Date};
use permit_rules::Town;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Table {
    Cases,
    /// The ledger: all money that came and went
    Payments,
    /// What was paid for each line of a bill
    Fees,
}

/// A spreadsheet expects the decimal sign of its own country.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// 12.50, with commas between cells
    #[default]
    Point,
    /// 12,50, with semicolons between cells
    Comma,
}

/// Days of the town's calendar, both included.
pub struct Days {
    from: Option<Date>,
    until: Option<Date>,
}

impl Days {
    pub fn new(from: Option<Date>, until: Option<Date>) -> Result<Self> {
        if let (Some(from), Some(until)) = (from, until) {
            ensure!(from <= until, "the first day, {from}, is after the last, {until}");
        }
        Ok(Self { from, until })
    }

    pub fn times(&self, town: &Town) -> Range<Timestamp> {
        let epoch = town.local(Timestamp::UNIX_EPOCH);
        let midnight = |day: Date| epoch.time_zone().to_timestamp(day.into()).ok();
        let end = self.until.and_then(|day| midnight(day.tomorrow().ok()?));
        self.from.and_then(midnight).unwrap_or(Timestamp::UNIX_EPOCH)..end.unwrap_or(Timestamp::MAX)
    }
}
