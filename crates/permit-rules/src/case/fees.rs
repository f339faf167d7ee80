//! A case's bill and its money: consent, payment and reassessment, what the paid amount is for, and
//! offsets and write-offs.

use serde::{Deserialize, Serialize};

use super::Case;
use crate::{
    billing::{Bill, BillLine, LineKind},
    case::Status,
    money::{Cents, Currency},
    refusal::Refusal,
};

/// A line of the bill, with the amount that is paid for that line.
#[derive(Debug, PartialEq, Eq)]
pub struct PaidLine {
    /// A [`LineKind`], or `deposit_kept`.
    pub kind: &'static str,
    pub description: String,
    pub amount: Cents,
}

/// What an ended case should have paid, and a clerk has stopped waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct WrittenOff {
    pub fees: Cents,
    pub deposit: Cents,
}

impl WrittenOff {
    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}

impl Case {
    /// The bill, once the documents have cleared for the first time.
    pub fn bill(&self) -> Result<&Bill, Refusal> {
        if self.status == Status::ChecklistIssued && self.ruling.is_none() && !self.is_changing() {
            return Err(self.not_now("cannot.show-fees"));
        }
        Ok(&self.bill)
    }

    /// What the bill will be once the documents have cleared.
    pub fn quote(&self) -> &Bill {
        &self.bill
    }

    pub fn bill_to_agree(&self) -> Result<&Bill, Refusal> {
        self.require(Status::FeesAssessed, "cannot.agree")?;
        Ok(&self.bill)
    }

    /// `seen_version` is the bill that the citizen was shown.
    pub fn consent(&self, seen_version: u32) -> Result<Self, Refusal> {
        if self.bill_to_agree()?.version != seen_version {
            return Err(refusal!("refusal.fees-changed"));
        }
        Ok(Self {
            status: Status::AwaitingPayment,
            consented_version: Some(seen_version),
            agreed_to_lose: self.bill.not_refundable(),
            ..self.clone()
        })
    }

    pub fn bill_to_pay(&self) -> Result<&Bill, Refusal> {
        self.require(Status::AwaitingPayment, "cannot.pay")?;
        if self.consented_version != Some(self.bill.version) {
            return Err(refusal!("refusal.not-agreed"));
        }
        Ok(&self.bill)
    }

    /// Money has arrived for this version of the bill. The case keeps no more than is agreed and
    /// due.
    pub fn receive(&self, amount: Cents, version: u32) -> Self {
        let mut next = self.clone();
        if self.bill_to_pay().is_ok_and(|bill| bill.version == version) {
            next.paid = self.paid + amount.min(self.due());
            if next.is_paid() {
                next.status = Status::UnderReview;
            }
        }
        next
    }

    pub fn may_reassess(&self) -> Result<(), Refusal> {
        if self.status.is_finished() || self.status == Status::ChecklistIssued {
            return Err(self.not_now("cannot.reassess"));
        }
        Ok(())
    }

    /// The consent to the old bill does not cover the new bill.
    pub fn reassess(&self, lines: Vec<BillLine>, reason: &str) -> Result<Self, Refusal> {
        self.may_reassess()?;
        let bill = self.bill.reassessed(lines, reason)?;
        let next = Self { paid: self.paid_towards(&bill), bill, reopened_as: None, ..self.clone() };
        Ok(Self { status: next.status_once_complete(), ..next })
    }

    pub fn currency(&self) -> Currency {
        self.bill.currency
    }

    pub fn bill_version(&self) -> u32 {
        self.bill.version
    }

    pub fn paid(&self) -> Cents {
        self.paid
    }

    pub fn due(&self) -> Cents {
        if self.status.is_finished() { Cents::ZERO } else { self.bill.total() - self.paid }
    }

    pub fn is_paid(&self) -> bool {
        self.paid >= self.bill.total()
    }

    /// The part of `paid` that is a deposit. The rest is the town's.
    pub fn deposit_paid(&self) -> Cents {
        let case = self.as_paid();
        if case.status.is_finished() {
            return case.deposit_held.min(case.paid);
        }
        case.bill.deposit().min(case.paid - case.kept())
    }

    /// The lines add up to `paid`. Fees count first for the lines that are not refundable.
    pub fn paid_lines(&self) -> Vec<PaidLine> {
        let (mut deposit, mut paid) = (self.deposit_paid(), Vec::new());
        let mut fees = self.paid - deposit;
        for (kind, name) in [
            (LineKind::Kept, "kept"),
            (LineKind::Refundable, "refundable"),
            (LineKind::Deposit, "deposit"),
        ] {
            let rest = if kind == LineKind::Deposit { &mut deposit } else { &mut fees };
            for (description, amount) in self.as_paid().bill.net_lines(kind) {
                let amount = amount.min(*rest);
                *rest = *rest - amount;
                paid.push(PaidLine { kind: name, description: description.to_owned(), amount });
            }
        }
        paid.push(PaidLine { kind: "deposit_kept", description: String::new(), amount: fees });
        paid.retain(|line| line.amount > Cents::ZERO);
        paid
    }

    /// For a case that has just been reopened, whose bill then has the same lines as before.
    pub fn was_agreed_before_reopening(&self) -> bool {
        self.consented_version == Some(self.bill.version - 1)
    }

    /// Counts money that the office still owes the citizen towards what is due.
    pub fn offset(&self, owed: Cents) -> Self {
        let mut next = Self { paid: self.paid + owed.min(self.due()), ..self.clone() };
        if next.is_paid() && matches!(self.status, Status::FeesAssessed | Status::AwaitingPayment) {
            next.status = Status::UnderReview;
            next.reopened_as = self.is_just_reopened().then_some(next.status);
        }
        next
    }

    pub fn write_off(&self, missing: Cents) -> Self {
        let mut next = self.without(missing);
        let deposit = self.deposit_held - next.deposit_held;
        next.written_off.deposit = self.written_off.deposit + deposit;
        next.written_off.fees = self.written_off.fees + (missing - deposit);
        next
    }

    pub fn written_off(&self) -> Cents {
        self.written_off.fees + self.written_off.deposit
    }

    /// Counts money that comes late towards what was written off.
    pub fn recover(&self, amount: Cents) -> Self {
        let deposit = amount.min(self.written_off.deposit);
        let fees = (amount - deposit).min(self.written_off.fees);
        Self {
            paid: self.paid + deposit + fees,
            deposit_held: self.deposit_held + deposit,
            written_off: WrittenOff {
                fees: self.written_off.fees - fees,
                deposit: self.written_off.deposit - deposit,
            },
            ..self.clone()
        }
    }

    /// Money that was counted is not there, so an open case asks for that amount again.
    pub fn without(&self, missing: Cents) -> Self {
        let paid = self.paid - missing;
        let mut next = Self { paid, deposit_held: self.deposit_held.min(paid), ..self.clone() };
        if self.status == Status::UnderReview && !next.is_paid() {
            let is_agreed = self.consented_version == Some(self.bill.version);
            next.status = if is_agreed { Status::AwaitingPayment } else { Status::FeesAssessed };
            next.reopened_as = self.is_just_reopened().then_some(next.status);
        }
        next
    }
}
