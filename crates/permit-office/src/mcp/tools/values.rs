//! Values that several tools give in their results.

use permit_rules::{Cents, Currency, DocumentKind};
use serde_json::Number;

pub fn names(kinds: &[DocumentKind]) -> Vec<String> {
    kinds.iter().map(ToString::to_string).collect()
}

/// For the `_eur` fields, which are there only if the currency is the euro.
pub fn euros(Cents(cents): Cents, currency: Currency) -> Option<Number> {
    let fractional = Number::from_f64(cents as f64 / 100.0).filter(|_| cents % 100 != 0);
    (currency == Currency::EURO).then(|| fractional.unwrap_or_else(|| (cents / 100).into()))
}
