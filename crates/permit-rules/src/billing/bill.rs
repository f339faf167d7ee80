use std::collections::BTreeMap;

use lasthop_wording::Language;
use serde::{Deserialize, Serialize};

use crate::{
    money::{Cents, Currency},
    refusal::{Refusal, read_reason},
};

const MOST_LINES: usize = 50;
const LONGEST_DESCRIPTION: usize = 200;

/// How much of the refundable fees is given back, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refunds {
    pub denied: u8,
    /// An application that expires counts as withdrawn.
    pub withdrawn: u8,
    pub withdrawn_after_approval: u8,
    pub revoked: u8,
}

impl Default for Refunds {
    fn default() -> Self {
        Self { denied: 100, withdrawn: 100, withdrawn_after_approval: 0, revoked: 100 }
    }
}

/// A bill is stored whole, so a later catalogue changes no existing bill. Consent and payment each
/// attach to one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bill {
    pub version: u32,
    pub currency: Currency,
    pub lines: Vec<BillLine>,
    pub refunds: Refunds,
    /// Why a clerk has issued this version of the bill.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BillLine {
    /// In the town's language, as the books have it.
    pub description: String,
    /// By language, where it reads otherwise.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub translations: BTreeMap<String, String>,
    #[serde(rename = "amount_minor")]
    pub amount: Cents,
    pub kind: LineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    /// Refunded by the bill's [`Refunds`].
    Refundable,
    Kept,
    /// Refunded in full, unless a clerk keeps a part after the event.
    Deposit,
}

impl BillLine {
    pub fn new(description: &str, amount: Cents, kind: LineKind) -> Self {
        Self { description: description.trim().into(), translations: BTreeMap::new(), amount, kind }
    }

    pub fn described(&self, language: Language) -> &str {
        self.translations.get(language.tag).unwrap_or(&self.description)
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

impl Bill {
    pub(crate) fn reassessed(
        &self,
        mut lines: Vec<BillLine>,
        reason: &str,
    ) -> Result<Self, Refusal> {
        for line in &mut lines {
            if let Some(old) = self.lines.iter().find(|old| old.description == line.description) {
                line.translations = old.translations.clone();
            }
        }
        let is_line = |BillLine { description, .. }: &BillLine| {
            (1..=LONGEST_DESCRIPTION).contains(&description.trim().chars().count())
                && !description.contains(char::is_control)
        };
        let faults = [
            (
                !(1..=MOST_LINES).contains(&lines.len()),
                phrase!("refusal.line-count", most = MOST_LINES),
            ),
            (
                !lines.iter().all(is_line),
                phrase!("refusal.line-description", most = LONGEST_DESCRIPTION),
            ),
            (
                !lines.iter().all(|line| line.amount.is_a_price()),
                phrase!("refusal.line-amount", range = self.currency.range()),
            ),
            (lines == self.lines, phrase!("refusal.same-fees")),
        ];

        let (reason, ()) = Refusal::both(read_reason(reason), Refusal::for_each(faults))?;
        Ok(Self { lines, ..self.reissued(reason) })
    }

    pub(crate) fn reissued(&self, reason: String) -> Self {
        Self { version: self.version + 1, reason: Some(reason), ..self.clone() }
    }

    /// A clerk's reason or lines may name a person. The first version's lines come from the
    /// catalogue, so they stay.
    pub fn erase_words(&mut self) {
        self.reason = None;
        if self.version > 1 {
            self.lines.iter_mut().for_each(|it| *it = BillLine::new("", it.amount, it.kind));
        }
    }

    pub(crate) fn not_refundable(&self) -> Cents {
        self.sum_of(LineKind::Kept)
    }

    pub fn deposit(&self) -> Cents {
        self.sum_of(LineKind::Deposit)
    }

    /// With the deposit.
    pub fn total(&self) -> Cents {
        self.lines.iter().map(|line| line.amount).sum()
    }

    fn sum_of(&self, kind: LineKind) -> Cents {
        self.lines.iter().filter(|line| line.kind == kind).map(|line| line.amount).sum()
    }
}
