//! One line of a bill.

use std::collections::BTreeMap;

use lasthop_wording::Language;
use serde::{Deserialize, Serialize};

use crate::{
    money::{Cents, Currency},
    town::Town,
    words::{Audience, Value},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BillLine {
    /// In the town's language, as the books have it.
    pub description: String,
    /// By language, where it reads otherwise.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub translations: BTreeMap<String, String>,
    /// With its VAT. It is negative for a discount.
    #[serde(rename = "amount_minor")]
    pub amount: Cents,
    pub kind: LineKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vat: Option<Vat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) adjustment: Option<Adjustment>,
}

/// Why a line is on a bill whose plan has changed, though the tariff has no such fee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Adjustment {
    /// The days before a change keep the price of the plan as it was then.
    PastUse,
    /// The share of dates that the town has cancelled, for which the tariff gave nothing back.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    /// Refunded by the bill's refund terms.
    Refundable,
    Kept,
    /// Refunded in full, unless a clerk keeps a part after the event.
    Deposit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vat {
    /// The rate, in hundredths of a percent.
    pub hundredths: i64,
    #[serde(rename = "amount_minor")]
    pub amount: Cents,
}

/// The lines that a discount or a correction can treat as one: their kind, and their rate of VAT.
pub(super) type Group = (LineKind, Option<i64>);

/// What some lines of one group come to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sum {
    pub amount: Cents,
    pub vat: Cents,
}

impl BillLine {
    pub fn new(description: &str, amount: Cents, kind: LineKind) -> Self {
        let (description, translations) = (description.trim().into(), BTreeMap::new());
        Self { description, translations, amount, kind, vat: None, adjustment: None }
    }

    /// With its arithmetic, and without its VAT.
    pub fn described(&self, language: Language) -> &str {
        self.translations.get(language.tag).unwrap_or(&self.description)
    }

    /// With its arithmetic and any VAT.
    pub fn worded(&self, currency: Currency, language: Language) -> String {
        let line = self.described(language);
        let Some(Vat { hundredths, amount }) = self.vat else { return line.to_owned() };
        let (percent, vat) = (Value::Decimal(hundredths), currency.of(amount));
        phrase!("bill.with-vat", line, percent, vat).for_a_person(language)
    }

    /// `describe` words it in each of the town's languages.
    pub(super) fn of(
        (kind, rate): Group,
        Sum { amount, vat }: Sum,
        town: &Town,
        describe: impl Fn(Language) -> String,
    ) -> Self {
        let description = describe(town.language());
        let all = town.wording.languages().map(|it| (it.tag.to_owned(), describe(it)));
        let translations = all.filter(|(_, text)| *text != description).collect();
        let vat = rate.map(|hundredths| Vat { hundredths, amount: vat });
        Self { description, translations, amount, kind, vat, adjustment: None }
    }

    pub(super) fn group(&self) -> Group {
        (self.kind, self.vat.map(|vat| vat.hundredths))
    }
}

impl LineKind {
    /// From the `refundable` and `deposit` flags of the catalogue and the clerks' API.
    pub fn of(is_refundable: bool, is_deposit: bool) -> Self {
        match (is_deposit, is_refundable) {
            (true, _) => Self::Deposit,
            (false, true) => Self::Refundable,
            (false, false) => Self::Kept,
        }
    }
}

impl Vat {
    /// In percent, without the sign.
    pub fn rate(self, language: Language) -> String {
        Value::Decimal(self.hundredths).worded(language, Audience::Person)
    }

    /// The part of `gross` that is VAT.
    pub(super) fn within(gross: Cents, hundredths: i64) -> Self {
        Self { hundredths, amount: gross.share(hundredths, 10_000 + hundredths) }
    }
}

impl Sum {
    /// Of a price as the catalogue lists it.
    pub fn at(listed: Cents, rate: Option<i64>, town: &Town) -> Self {
        let rate = rate.unwrap_or(0);
        if town.prices_include_vat {
            return Self { amount: listed, vat: Vat::within(listed, rate).amount };
        }
        let vat = listed.share(rate, 10_000);
        Self { amount: listed + vat, vat }
    }

    pub fn by_group<'a>(lines: impl IntoIterator<Item = &'a BillLine>) -> BTreeMap<Group, Self> {
        let mut sums = BTreeMap::<Group, Self>::new();
        for line in lines {
            let sum = sums.entry(line.group()).or_default();
            *sum = sum.plus(Self {
                amount: line.amount,
                vat: line.vat.map_or(Cents::ZERO, |it| it.amount),
            });
        }
        sums
    }

    /// As the catalogue lists its prices.
    pub fn listed(self, town: &Town) -> Cents {
        if town.prices_include_vat { self.amount } else { self.amount + -self.vat }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { amount: self.amount + other.amount, vat: self.vat + other.vat }
    }

    pub fn share(self, part: i64, whole: i64) -> Self {
        Self { amount: self.amount.share(part, whole), vat: self.vat.share(part, whole) }
    }

    pub fn at_least(self, least: Self) -> Self {
        if self.amount < least.amount { least } else { self }
    }

    pub fn at_most(self, most: Self) -> Self {
        if self.amount > most.amount { most } else { self }
    }

    pub fn negated(self) -> Self {
        Self { amount: -self.amount, vat: -self.vat }
    }
}
