//! Values that several tools give in their results.

use lasthop_wording::Language;
use permit_rules::{Bill, BillLine, Cents, Currency, DocumentKind, LineKind};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

#[derive(Serialize, JsonSchema)]
pub struct FeeLine {
    /// With its arithmetic and any VAT.
    description: String,
    /// With VAT. It is negative for a discount.
    amount_minor: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    amount_eur: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vat_minor: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vat_percent: Option<f64>,
    refundable: bool,
    deposit: bool,
}

impl FeeLine {
    pub fn all_of(bill: &Bill, language: Language) -> Vec<Self> {
        let line = |line: &BillLine| Self {
            description: line.worded(bill.currency, language),
            amount_minor: line.amount.0,
            amount_eur: euros(line.amount, bill.currency),
            vat_minor: line.vat.map(|vat| vat.amount.0),
            vat_percent: line.vat.map(|vat| vat.hundredths as f64 / 100.0),
            refundable: line.kind != LineKind::Kept,
            deposit: line.kind == LineKind::Deposit,
        };
        bill.lines.iter().map(line).collect()
    }
}

pub fn names(kinds: &[DocumentKind]) -> Vec<String> {
    kinds.iter().map(ToString::to_string).collect()
}

/// For the `_eur` fields, which are there only if the currency is the euro.
pub fn euros(Cents(cents): Cents, currency: Currency) -> Option<Number> {
    let fractional = Number::from_f64(cents as f64 / 100.0).filter(|_| cents % 100 != 0);
    (currency == Currency::EURO).then(|| fractional.unwrap_or_else(|| (cents / 100).into()))
}
