//! Which lines of the bill the money that the office holds pays for. Real and pretend money have
//! entries of their own, each under a payment of its kind.

use lasthop_db::FromRow;
use permit_rules::Case;

use crate::model::{
    holdings::Holdings,
    ledger::{Entry, EntryKind, Note, Subject, SubjectState},
    payment::Payment,
};

#[derive(PartialEq, FromRow)]
pub struct Line {
    pub pretend: bool,
    #[row(rename = "state")]
    kind: String,
    description: String,
}

/// In minor units.
#[derive(FromRow)]
pub struct PaidLine {
    #[row(flatten)]
    pub line: Line,
    pub amount: i64,
}

/// A difference between what is paid for and what the ledger has.
pub struct LineChange {
    line: Line,
    bill_version: u32,
    amount: i64,
}

impl LineChange {
    /// The latest payment of the line's kind, real or pretend.
    pub fn payment<'h>(&self, holdings: &'h Holdings) -> Option<&'h Payment> {
        let mut payments = holdings.remainders.iter().map(|(payment, _)| payment);
        payments.rfind(|it| it.pretend == self.line.pretend)
    }

    pub fn entry(&self) -> Entry<'_> {
        Entry {
            kind: EntryKind::FeeLine,
            subject: Subject::BillVersion(self.bill_version),
            state: SubjectState::FeeLine(self.line.kind.clone()),
            amount: self.amount,
            note: Note { words: &self.line.description, ..Note::default() },
            ..Entry::default()
        }
    }
}

/// A line that is `booked` already changes under the earlier bill's version.
pub fn changes(
    booked: Vec<PaidLine>,
    before: &Case,
    after: &Case,
    holdings: &Holdings,
) -> Vec<LineChange> {
    let undone = |PaidLine { line, amount }| LineChange {
        line,
        bill_version: before.bill_version(),
        amount: -amount,
    };
    let mut changes = Vec::from_iter(booked.into_iter().map(undone));
    for PaidLine { line, amount } in paid_for(after, holdings) {
        match changes.iter_mut().find(|it| it.line == line) {
            Some(change) => change.amount += amount,
            None => changes.push(LineChange { line, bill_version: after.bill_version(), amount }),
        }
    }
    changes.retain(|it| it.amount != 0);
    changes
}

/// Pretend money is the older, so it counts for the first lines.
fn paid_for(case: &Case, holdings: &Holdings) -> Vec<PaidLine> {
    let case = case.without(case.paid() - holdings.held());
    let (mut pretend_money, mut lines) = (case.paid() - holdings.held_in_real_money(), Vec::new());
    for paid in case.paid_lines() {
        let pretend_part = paid.amount.min(pretend_money);
        pretend_money = pretend_money - pretend_part;
        for (pretend, amount) in [(true, pretend_part), (false, paid.amount - pretend_part)] {
            let (kind, description) = (paid.kind.into(), paid.description.clone());
            lines.push(PaidLine { line: Line { pretend, kind, description }, amount: amount.0 });
        }
    }
    lines
}
