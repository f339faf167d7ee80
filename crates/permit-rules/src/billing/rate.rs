//! A fee's price, from some day on.

use serde::Deserialize;

use crate::{
    money::{Currency, hundredths},
    town::days::Day,
};

const LARGEST_PERCENT: f64 = 1000.0;

/// Priced by one of `amount`, `bands` and `percent`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rate {
    /// `None` for a fee's first price.
    pub from: Option<Day>,
    pub amount: Option<f64>,
    pub half_day: Option<f64>,
    #[serde(default)]
    pub bands: Vec<Band>,
    /// Of the earlier lines, without deposits. It is negative for a discount.
    pub percent: Option<f64>,
    pub vat_percent: Option<f64>,
}

/// The price up to an area. The first band that fits is used.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Band {
    below_m2: Option<i64>,
    up_to_m2: Option<i64>,
    pub amount: f64,
    pub half_day: Option<f64>,
}

impl Band {
    /// In hundredths of a square metre.
    pub fn largest_area(&self) -> i64 {
        let below = self.below_m2.map(|m2| m2.saturating_mul(100).saturating_sub(1));
        below.or(self.up_to_m2.map(|m2| m2.saturating_mul(100))).unwrap_or(i64::MAX)
    }
}

impl Rate {
    /// A flat amount is one band for every area.
    pub fn all_bands(&self) -> impl Iterator<Item = Band> {
        let flat =
            |amount| Band { below_m2: None, up_to_m2: None, amount, half_day: self.half_day };
        self.amount.map(flat).into_iter().chain(self.bands.iter().copied())
    }

    pub fn vat(&self) -> Option<i64> {
        self.vat_percent.map(hundredths)
    }

    pub fn is_a_discount(&self) -> bool {
        self.percent.is_some_and(|percent| percent < 0.0)
    }

    /// A later rate keeps this one's price if it gives none, and likewise its VAT.
    pub fn followed_by(&self, later: &Self) -> Self {
        let is_priced = later.ways() > 0 || later.half_day.is_some();
        let vat_percent = later.vat_percent.or(self.vat_percent);
        Self { from: later.from, vat_percent, ..if is_priced { later } else { self }.clone() }
    }

    /// The key that is wrong, and how to correct its value.
    pub fn fault(&self, currency: Currency) -> Option<(&'static str, String)> {
        let is_odd = |price: Option<f64>| price.is_some_and(|it| currency.exactly(it).is_none());
        let areas = Vec::from_iter(self.bands.iter().map(Band::largest_area));
        let faults = [
            (self.ways() != 1, "description", "give this fee one of amount, bands and percent".into()),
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
            (
                self.half_day.is_some() && self.amount.is_none(),
                "half_day",
                "it goes beside an amount, or inside each band".into(),
            ),
            (self.vat_percent.is_some_and(|it| it > 100.0), "vat_percent", "expected a rate such as 19".into()),
            (
                self.is_a_discount() && self.vat_percent.is_some(),
                "vat_percent",
                "a discount has the VAT of the lines that it is taken off".into(),
            ),
        ];
        let own =
            faults.into_iter().find_map(|(holds, key, advice)| holds.then_some((key, advice)));
        own.or(percentage_fault("percent", self.percent, -100.0)).or(percentage_fault(
            "vat_percent",
            self.vat_percent,
            0.0,
        ))
    }

    fn ways(&self) -> usize {
        let ways = [self.amount.is_some(), !self.bands.is_empty(), self.percent.is_some()];
        ways.into_iter().filter(|&is_given| is_given).count()
    }
}

pub(super) fn percentage_fault(
    key: &'static str,
    percent: Option<f64>,
    least: f64,
) -> Option<(&'static str, String)> {
    let is_odd = percent.is_some_and(|it| !(least..=LARGEST_PERCENT).contains(&it));
    is_odd.then(|| (key, format!("expected a percentage from {least} to {LARGEST_PERCENT}")))
}
