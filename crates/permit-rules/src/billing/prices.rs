//! A fee as a price list has it, before there is an event to price.

use lasthop_wording::Language;

use super::{
    bill::LineKind,
    fees::{Fee, Unit},
};
use crate::{
    money::Currency,
    words::{Phrase, Value},
};

pub struct Price {
    pub description: String,
    pub kind: LineKind,
    /// The usual price, and then any others.
    pub terms: Vec<String>,
}

impl Price {
    pub(crate) fn of(fee: &Fee, currency: Currency, language: Language) -> Self {
        let usual = match fee.percent {
            Some(percent) => Some(phrase!("price.share", percent = Value::percent(percent))),
            None => span(fee.all_bands().map(|band| band.amount), currency).map(|it| per(fee, it)),
        };
        let half_day = span(fee.all_bands().filter_map(|band| band.half_day), currency);
        let terms = [
            usual,
            half_day.map(|price| phrase!("price.half-day", price)),
            fee.holiday_percent.map(|it| phrase!("price.holiday", percent = Value::percent(it))),
            (fee.all_bands().count() > 1).then(|| phrase!("price.by-size")),
        ];
        Self {
            description: fee.description.of(language).to_owned(),
            kind: fee.kind(),
            terms: terms.iter().flatten().map(|term| term.for_a_person(language)).collect(),
        }
    }
}

fn span(prices: impl Iterator<Item = f64>, currency: Currency) -> Option<Value> {
    let prices = Vec::from_iter(prices.filter_map(|price| currency.exactly(price)));
    let (least, most) = (currency.of(*prices.iter().min()?), currency.of(*prices.iter().max()?));
    Some(if least == most { least.into() } else { phrase!("price.between", least, most).into() })
}

fn per(fee: &Fee, price: Value) -> Phrase {
    match fee.per {
        Unit::Application => phrase!("price.once", price),
        Unit::Attendee => phrase!("price.per-attendee", price),
        Unit::Hour => phrase!("price.per-hour", price),
        Unit::Day | Unit::SetupDay => phrase!("price.per-day", price),
    }
}
