//! One row of a permit type's fee table, as the catalogue has it.

use lasthop_wording::Text;
use serde::Deserialize;

use super::{
    line::LineKind,
    rate::{Band, Rate, percentage_fault},
    units::Unit,
};
use crate::{
    event::{
        Area, Attributes, Place,
        place::{PLAIN, are_plain},
    },
    money::Currency,
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fee {
    pub description: Text,
    amount: Option<f64>,
    half_day: Option<f64>,
    #[serde(default)]
    bands: Vec<Band>,
    percent: Option<f64>,
    vat_percent: Option<f64>,
    /// The prices that take over from the five keys above.
    #[serde(default)]
    later: Vec<Rate>,
    #[serde(default)]
    pub(super) per: Unit,
    /// It counts only the square metres up to, and beyond, so many.
    pub(super) first_m2: Option<u32>,
    pub(super) beyond_m2: Option<u32>,
    /// What a holiday costs, where another day costs 100.
    pub(super) holiday_percent: Option<f64>,
    /// The attributes of the parcels on which it is due.
    #[serde(default)]
    pub only_on: Attributes,
    /// The claim with which it is due.
    pub only_if: Option<String>,
    refundable: Option<bool>,
    #[serde(default)]
    deposit: bool,
}

impl Fee {
    pub fn is_for_setting_up(&self) -> bool {
        self.per == Unit::SetupDay
    }

    pub fn is_by_area(&self) -> bool {
        self.per.is_by_area()
    }

    pub fn is_by_attendee(&self) -> bool {
        self.per == Unit::Attendee
    }

    pub(super) fn is_due_on(&self, place: &Place) -> bool {
        self.only_on.iter().all(|(name, wanted)| place.has(name, wanted))
    }

    /// Whether it prices the use itself, and is no share of other fees and no deposit.
    pub(super) fn is_a_price(&self) -> bool {
        self.percent.is_none() && !self.deposit
    }

    /// The part of `area` that it is for.
    pub(super) fn counted(&self, area: Area) -> Area {
        let [first, beyond] =
            [self.first_m2, self.beyond_m2].map(|m2| m2.map(|it| Area::whole(it.into())));
        Area((first.map_or(area, |first| area.min(first)).0 - beyond.unwrap_or_default().0).max(0))
    }

    /// The first price, and then each later one.
    pub(super) fn rates(&self) -> Vec<Rate> {
        let Self { amount, half_day, percent, vat_percent, .. } = *self;
        let bands = self.bands.clone();
        let mut rates = vec![Rate { from: None, amount, half_day, bands, percent, vat_percent }];
        for later in &self.later {
            rates.push(rates[rates.len() - 1].followed_by(later));
        }
        rates
    }

    pub(super) fn kind(&self) -> LineKind {
        LineKind::of(self.refundable.unwrap_or(true), self.deposit)
    }

    /// The key that is wrong, and how to correct its value.
    pub fn fault(&self, currency: Currency) -> Option<(&'static str, String)> {
        let rates = self.rates();
        let any = |holds: fn(&Rate) -> bool| rates.iter().any(holds);
        let is_conditional = self.only_if.is_some() || !self.only_on.is_empty();
        let faults = [
            (
                !rates.is_sorted_by(|earlier, later| earlier.from < later.from),
                ("later", "give each one its first day, as from = 2028-01-01, the earliest first"),
            ),
            (
                rates.iter().any(|rate| rate.percent.is_some() != self.percent.is_some()),
                ("later", "a percentage stays a percentage, and a price a price"),
            ),
            (
                any(Rate::is_a_discount) && (self.deposit || !is_conditional),
                ("percent", "a discount needs only_if or only_on, and is no deposit"),
            ),
            (
                self.percent.is_some() && self.per != Unit::Application,
                ("per", "a percentage is of the lines above it, and has no unit"),
            ),
            (
                any(|rate| rate.all_bands().any(|it| it.half_day.is_some()))
                    && !self.per.is_by_day(),
                ("per", "half_day needs per = \"day\" or \"m2_day\""),
            ),
            (
                self.holiday_percent.is_some()
                    && !self.per.is_by_day()
                    && !self.is_for_setting_up(),
                ("holiday_percent", "it needs per = \"day\", \"m2_day\" or \"setup_day\""),
            ),
            (
                self.first_m2.or(self.beyond_m2).is_some() && !self.is_by_area(),
                ("per", "first_m2 and beyond_m2 need a fee by the square metre"),
            ),
            (
                self.first_m2.is_some_and(|first| first <= self.beyond_m2.unwrap_or(0)),
                ("first_m2", "it leaves no square metre to count"),
            ),
            (!are_plain(&self.only_on), ("only_on", PLAIN)),
            (
                self.deposit && self.refundable == Some(false),
                ("refundable", "a deposit is always refundable"),
            ),
            (
                self.deposit && any(|rate| rate.vat().is_some()),
                ("vat_percent", "a deposit has no VAT"),
            ),
        ];
        let of_later = rates[1..].iter().find_map(|rate| rate.fault(currency));
        let own = faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault));
        (rates[0].fault(currency))
            .or(of_later.map(|(key, advice)| ("later", format!("{key}: {advice}"))))
            .or(own.map(|(key, advice)| (key, advice.into())))
            .or(percentage_fault("holiday_percent", self.holiday_percent, 0.0))
    }
}
