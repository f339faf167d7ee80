use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    billing::{BillLine, LineKind, Vat},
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

impl Bill {
    pub(crate) fn reassessed(
        &self,
        mut lines: Vec<BillLine>,
        reason: &str,
    ) -> Result<Self, Refusal> {
        for line in &mut lines {
            if let Some(old) = self.lines.iter().find(|old| old.description == line.description) {
                (line.translations, line.adjustment) = (old.translations.clone(), old.adjustment);
                let at_its_rate = |vat: Vat| Vat::within(line.amount, vat.hundredths);
                line.vat =
                    if line.amount == old.amount { old.vat } else { old.vat.map(at_its_rate) };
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
                !lines.iter().all(|line| line.amount.max(-line.amount).is_a_price()),
                phrase!("refusal.line-amount", range = self.currency.range()),
            ),
            (
                lines.iter().any(|line| sum_of(&lines, line.kind) < Cents::ZERO),
                phrase!("refusal.discount-too-large"),
            ),
            (lines == self.lines, phrase!("refusal.same-fees")),
        ];

        let (reason, ()) = Refusal::both(read_reason(reason), Refusal::for_each(faults))?;
        Ok(Self { lines, ..self.reissued(reason) })
    }

    pub(crate) fn reissued(&self, reason: String) -> Self {
        Self { version: self.version + 1, reason: Some(reason), ..self.clone() }
    }

    /// A new version for a changed plan, unless the lines are the same.
    pub(crate) fn with_lines(&self, lines: Vec<BillLine>) -> Self {
        if lines == self.lines {
            return self.clone();
        }
        Self { version: self.version + 1, lines, reason: None, ..*self }
    }

    /// A clerk's reason or lines may name a person. The first version's lines come from the
    /// catalogue, so they stay, unless they tell what the applicant `has_claimed`.
    pub fn erase_words(&mut self, has_claimed: bool) {
        self.reason = None;
        if self.version > 1 || has_claimed {
            self.lines.iter_mut().for_each(|it| {
                *it = BillLine { vat: it.vat, ..BillLine::new("", it.amount, it.kind) }
            });
        }
    }

    pub(crate) fn not_refundable(&self) -> Cents {
        sum_of(&self.lines, LineKind::Kept)
    }

    pub fn deposit(&self) -> Cents {
        sum_of(&self.lines, LineKind::Deposit)
    }

    /// With the deposit.
    pub fn total(&self) -> Cents {
        self.lines.iter().map(|line| line.amount).sum()
    }

    /// The VAT in the total for each rate, with the sum of the lines that have that rate.
    pub fn vat(&self) -> Vec<(Vat, Cents)> {
        let mut by_rate = BTreeMap::<i64, (Cents, Cents)>::new();
        for (vat, amount) in self.lines.iter().filter_map(|line| Some((line.vat?, line.amount))) {
            let sums = by_rate.entry(vat.hundredths).or_default();
            *sums = (sums.0 + vat.amount, sums.1 + amount);
        }
        let total = |(hundredths, (amount, gross))| (Vat { hundredths, amount }, gross);
        by_rate.into_iter().map(total).collect()
    }

    /// The lines of one kind, with each discount taken off those that it is for, the last first.
    pub(crate) fn net_lines(&self, kind: LineKind) -> Vec<(&str, Cents)> {
        let of_the_kind = self.lines.iter().filter(|line| line.kind == kind);
        let (discounts, fees): (Vec<_>, Vec<_>) =
            of_the_kind.partition(|line| line.amount < Cents::ZERO);
        let mut net = Vec::from_iter(fees.iter().map(|line| (&*line.description, line.amount)));
        for discount in discounts {
            let (mut rest, mut order) = (-discount.amount, Vec::from_iter((0..fees.len()).rev()));
            order.sort_by_key(|&at| fees[at].group() != discount.group());
            for at in order {
                (net[at].1, rest) = (net[at].1 - rest, rest - net[at].1);
            }
        }
        net
    }
}

fn sum_of(lines: &[BillLine], kind: LineKind) -> Cents {
    lines.iter().filter(|line| line.kind == kind).map(|line| line.amount).sum()
}
