//! A permit type's fee table, and the lines that it gives for one event.

use std::collections::BTreeMap;

use jiff::{SignedDuration, civil::Date};
use lasthop_wording::Text;
use serde::Deserialize;

use crate::{
    billing::{BillLine, LineKind},
    event::Plan,
    money::{Cents, Currency},
    town::Town,
    words::{Phrase, Value},
};

const LARGEST_PERCENT: f64 = 1000.0;

/// Priced by one of `amount`, `bands` and `percent`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fee {
    pub description: Text,
    amount: Option<f64>,
    half_day: Option<f64>,
    #[serde(default)]
    bands: Vec<Band>,
    /// A percentage of the earlier lines, without deposits.
    pub(super) percent: Option<f64>,
    #[serde(default)]
    pub(super) per: Unit,
    /// What a holiday costs, where another day costs 100.
    pub(super) holiday_percent: Option<f64>,
    refundable: Option<bool>,
    #[serde(default)]
    deposit: bool,
}

/// The price up to an area. The first band that fits the parcel is used.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Band {
    below_m2: Option<i64>,
    up_to_m2: Option<i64>,
    pub amount: f64,
    pub half_day: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Unit {
    #[default]
    Application,
    Attendee,
    /// Each hour that is begun.
    Hour,
    Day,
    /// Each day of setting up or of taking down.
    SetupDay,
}

/// Which of a fee's prices applies.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tariff {
    is_holiday: bool,
    is_half_day: bool,
}

pub(crate) fn assess(fees: &[Fee], plan: &Plan, area_m2: i64, town: &Town) -> Vec<BillLine> {
    let mut lines: Vec<BillLine> = Vec::new();
    for fee in fees {
        if let Some(percent) = fee.percent {
            let above = lines.iter().filter(|line| line.kind != LineKind::Deposit);
            let base: Cents = above.map(|line| line.amount).sum();
            let base_amount = town.currency.of(base);
            let how = phrase!("bill.share", percent = Value::percent(percent), base = base_amount);
            lines.push(fee.line(&[how], base.nearest_percent(percent), town));
        } else if let Some(band) = fee.all_bands().find(|band| area_m2 <= band.largest_area()) {
            let quantities = fee.quantities(&band, plan, town).into_iter();
            lines.extend(quantities.map(|(tariff, count)| fee.priced(&band, tariff, count, town)));
        }
    }
    lines
}

impl Band {
    fn largest_area(&self) -> i64 {
        self.below_m2.map(|below| below.saturating_sub(1)).or(self.up_to_m2).unwrap_or(i64::MAX)
    }
}

impl Fee {
    pub fn is_for_setting_up(&self) -> bool {
        self.per == Unit::SetupDay
    }

    /// A flat amount is one band for every area.
    pub(super) fn all_bands(&self) -> impl Iterator<Item = Band> {
        let flat =
            |amount| Band { below_m2: None, up_to_m2: None, amount, half_day: self.half_day };
        self.amount.map(flat).into_iter().chain(self.bands.iter().copied())
    }

    fn quantities(&self, band: &Band, plan: &Plan, town: &Town) -> BTreeMap<Tariff, u32> {
        let mut quantities = BTreeMap::new();
        let mut add = |tariff, count| *quantities.entry(tariff).or_default() += count;
        let tariff = |date: Date, length: SignedDuration| Tariff {
            is_holiday: self.holiday_percent.is_some() && town.is_holiday(date),
            is_half_day: band.half_day.is_some() && length <= town.half_day(),
        };
        match self.per {
            Unit::Application => add(Tariff::default(), 1),
            Unit::Attendee => add(Tariff::default(), plan.attendees),
            Unit::Hour => add(Tariff::default(), plan.hours_begun()),
            Unit::Day => {
                plan.days(town).into_iter().for_each(|(date, length)| add(tariff(date, length), 1));
            }
            Unit::SetupDay => {
                plan.working_days(town).for_each(|date| add(tariff(date, SignedDuration::MAX), 1));
            }
        }
        quantities
    }

    fn priced(&self, band: &Band, tariff: Tariff, count: u32, town: &Town) -> BillLine {
        let listed = band.half_day.filter(|_| tariff.is_half_day).unwrap_or(band.amount);
        let listed = town.currency.exactly(listed).expect("the catalogue was checked");
        let price = match self.holiday_percent {
            Some(percent) if tariff.is_holiday => listed.nearest_percent(percent),
            _ => listed,
        };
        let notes = [
            tariff.is_half_day.then(|| phrase!("bill.half-day")),
            tariff.is_holiday.then(|| phrase!("bill.holiday")),
            (count > 1).then(|| phrase!("bill.times", count, price = town.currency.of(price))),
        ];
        self.line(&Vec::from_iter(notes.into_iter().flatten()), price.times(count), town)
    }

    fn line(&self, notes: &[Phrase], amount: Cents, town: &Town) -> BillLine {
        let describe = |language| {
            let notes = Vec::from_iter(notes.iter().map(|note| note.for_a_person(language)));
            match (self.description.of(language), &notes[..]) {
                (description, []) => description.to_owned(),
                (description, notes) => format!("{description} ({})", notes.join(", ")),
            }
        };
        let description = describe(town.language());
        let all = town.wording.languages().map(|it| (it.tag.to_owned(), describe(it)));
        let translations = all.filter(|(_, text)| *text != description).collect();
        BillLine { description, translations, amount, kind: self.kind() }
    }

    pub(super) fn kind(&self) -> LineKind {
        LineKind::of(self.refundable.unwrap_or(true), self.deposit)
    }

    /// The key that is wrong, and how to correct its value.
    pub fn fault(&self, currency: Currency) -> Option<(&'static str, String)> {
        let ways = [self.amount.is_some(), !self.bands.is_empty(), self.percent.is_some()];
        let is_odd = |price: Option<f64>| price.is_some_and(|it| currency.exactly(it).is_none());
        let is_no_percentage =
            |percent: Option<f64>| percent.is_some_and(|it| !(0.0..=LARGEST_PERCENT).contains(&it));
        let percentage = format!("expected a percentage from 0 to {LARGEST_PERCENT}");
        let has_half_days = self.all_bands().any(|band| band.half_day.is_some());
        let areas = Vec::from_iter(self.bands.iter().map(Band::largest_area));

        let faults = [
            (
                ways.into_iter().filter(|&is_given| is_given).count() != 1,
                "description",
                "give this fee one of amount, bands and percent".into(),
            ),
            (is_odd(self.amount), "amount", currency.form().to_string()),
            (is_odd(self.half_day), "half_day", currency.form().to_string()),
            (
                self.bands.iter().any(|band| is_odd(Some(band.amount)) || is_odd(band.half_day)),
                "bands",
                currency.form().to_string(),
            ),
            (
                self.bands.iter().any(|band| band.below_m2.is_some() && band.up_to_m2.is_some())
                    || !areas.is_sorted_by(|smaller, larger| smaller < larger)
                    || areas.last().is_some_and(|&last| last != i64::MAX),
                "bands",
                "list them from small to large, each with below_m2 or up_to_m2, and the last with neither"
                    .into(),
            ),
            (is_no_percentage(self.percent), "percent", percentage.clone()),
            (is_no_percentage(self.holiday_percent), "holiday_percent", percentage),
            (
                self.percent.is_some() && self.per != Unit::Application,
                "per",
                "a percentage is of the lines above it, and has no unit".into(),
            ),
            (
                self.half_day.is_some() && self.amount.is_none(),
                "half_day",
                "it goes beside an amount, or inside each band".into(),
            ),
            (has_half_days && self.per != Unit::Day, "per", "half_day needs per = \"day\"".into()),
            (
                self.holiday_percent.is_some() && !matches!(self.per, Unit::Day | Unit::SetupDay),
                "holiday_percent",
                "it needs per = \"day\" or \"setup_day\"".into(),
            ),
            (
                self.deposit && self.refundable == Some(false),
                "refundable",
                "a deposit is always refundable".into(),
            ),
        ];
        faults.into_iter().find_map(|(holds, key, advice)| holds.then_some((key, advice)))
    }
}
