//! A fee as a price list has it, before there is an event to price.

use jiff::civil::Date;
use lasthop_wording::Language;

use super::{
    fee::Fee,
    line::LineKind,
    rate::Rate,
    tariff::{Tariff, rate_on},
    units::Unit,
};
use crate::{
    event::{Attributes, place::in_words},
    money::{Cents, Currency},
    town::days::Day,
    words::{Phrase, Value},
};

pub struct Price {
    pub description: String,
    pub kind: LineKind,
    /// All that there is to say of it, in words: the usual price first.
    pub terms: Vec<String>,
    /// Today's price, unless it goes by bands or is a percentage.
    pub amount: Option<Cents>,
    pub percent: Option<f64>,
    /// These three as the catalogue has them.
    pub per: &'static str,
    pub only_on: Attributes,
    pub only_if: Option<String>,
}

impl Tariff<'_> {
    /// Each fee, and then the minimum. `claim_title` words a claim's name.
    pub fn prices(
        &self,
        today: Date,
        language: Language,
        claim_title: impl Fn(&str) -> Value,
    ) -> Vec<Price> {
        let say = |terms: Vec<Phrase>| terms.iter().map(|it| it.for_a_person(language)).collect();
        let of_fee = |fee: &Fee| {
            let rates = fee.rates();
            let rates = &rates[rate_on(&rates, today)..];
            let claim = fee.only_if.as_deref().map(&claim_title);
            Price {
                description: fee.description.of(language).to_owned(),
                kind: fee.kind(),
                terms: say(self.terms(fee, rates, claim)),
                amount: rates[0].amount.and_then(|amount| self.town.currency.exactly(amount)),
                percent: rates[0].percent,
                per: fee.per.into(),
                only_on: fee.only_on.clone(),
                only_if: fee.only_if.clone(),
            }
        };
        let minimum = self.minimums(today);
        let minimum = (!minimum.is_empty()).then(|| Price {
            description: phrase!("price.minimum").for_a_person(language),
            kind: LineKind::Refundable,
            terms: say(minimum),
            amount: self.minimum_on(today),
            percent: None,
            per: "minimum",
            only_on: Attributes::new(),
            only_if: None,
        });
        self.fees.iter().map(of_fee).chain(minimum).collect()
    }

    /// `rates` begins with today's.
    fn terms(&self, fee: &Fee, rates: &[Rate], claim: Option<Value>) -> Vec<Phrase> {
        let (rate, currency) = (&rates[0], self.town.currency);
        let half_day = span(rate.all_bands().filter_map(|band| band.half_day), currency);
        let terms = [
            self.usual(fee, rate),
            half_day.map(|price| phrase!("price.half-day", price)),
            fee.holiday_percent.map(|it| phrase!("price.holiday", percent = Value::percent(it))),
            (rate.all_bands().count() > 1).then(|| phrase!("price.by-size")),
            fee.beyond_m2.map(|area| phrase!("price.beyond", area)),
            fee.first_m2.map(|area| phrase!("price.first", area)),
            (self.whole_m2 && fee.is_by_area()).then(|| phrase!("price.whole-m2")),
            claim.map(|claim| phrase!("price.only-if", claim)),
        ];
        let only_on = (fee.only_on.iter())
            .map(|(name, wanted)| phrase!("price.only-on", name, wanted = in_words(wanted)));
        let later = rates[1..].iter().filter_map(|rate| {
            Some(phrase!("price.from", day = rate.from?.0, price = self.usual(fee, rate)?))
        });
        terms.into_iter().flatten().chain(only_on).chain(later).collect()
    }

    fn usual(&self, fee: &Fee, rate: &Rate) -> Option<Phrase> {
        let price = match rate.percent.map(|percent| Value::percent(percent.abs())) {
            Some(percent) if rate.is_a_discount() => phrase!("price.discount", percent),
            Some(percent) => phrase!("price.share", percent),
            None => per(fee.per, span(rate.all_bands().map(|it| it.amount), self.town.currency)?),
        };
        Some(match rate.vat().map(Value::Decimal) {
            None => price,
            Some(percent) if self.town.prices_include_vat => {
                phrase!("price.with-vat", price, percent)
            }
            Some(percent) => phrase!("price.plus-vat", price, percent),
        })
    }

    fn minimums(&self, today: Date) -> Vec<Phrase> {
        let on =
            |day| Some(phrase!("price.once", price = self.town.currency.of(self.minimum_on(day)?)));
        let later = self.later_minimums.iter().map(|it| it.from).filter(|Day(day)| *day > today);
        let later = later.filter_map(|Day(day)| Some(phrase!("price.from", day, price = on(day)?)));
        on(today).into_iter().chain(later).collect()
    }
}

fn span(prices: impl Iterator<Item = f64>, currency: Currency) -> Option<Value> {
    let prices = Vec::from_iter(prices.filter_map(|price| currency.exactly(price)));
    let (least, most) = (currency.of(*prices.iter().min()?), currency.of(*prices.iter().max()?));
    Some(if least == most { least.into() } else { phrase!("price.between", least, most).into() })
}

fn per(unit: Unit, price: Value) -> Phrase {
    match unit {
        Unit::Application => phrase!("price.once", price),
        Unit::Occasion => phrase!("price.per-occasion", price),
        Unit::Attendee => phrase!("price.per-attendee", price),
        Unit::Hour => phrase!("price.per-hour", price),
        Unit::Day | Unit::SetupDay => phrase!("price.per-day", price),
        Unit::Month => phrase!("price.per-month", price),
        Unit::M2 => phrase!("price.per-m2", price),
        Unit::M2Day => phrase!("price.per-m2-day", price),
        Unit::M2Month => phrase!("price.per-m2-month", price),
    }
}
