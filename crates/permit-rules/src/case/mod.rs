//! The state machine. Each transition takes a state and gives a new one, or a refusal.
//!
//! ```text
//! ChecklistIssued ─ file ─────▶ FeesAssessed, or UnderReview if nothing is due
//! FeesAssessed ──── consent ──▶ AwaitingPayment
//! AwaitingPayment ─ receive ──▶ UnderReview, once nothing is due
//! UnderReview ───── decide ───▶ Approved, Denied, or ChecklistIssued for MORE_INFO
//! those three ───── reassess ─▶ FeesAssessed, or UnderReview if nothing is due
//! any open one ──── deny ─────▶ Denied
//! open or Approved  cancel ───▶ Denied or Revoked, and all that was paid goes back
//! open or Approved  withdraw ─▶ Withdrawn
//! the first three ─ lapse ────▶ Expired; for MORE_INFO also Denied or UnderReview
//! Approved ──────── revoke ───▶ Revoked
//! all other ends ── reopen ───▶ the first step that is not done
//! ```
//!
//! Whatever a transition takes off `paid` is owed to the citizen.

mod deadlines;
mod endings;
mod filing;
mod paid;
mod ruling;
mod status;

use jiff::Timestamp;
pub use paid::PaidLine;
use paid::WrittenOff;
pub use ruling::Ruling;
use serde::{Deserialize, Serialize};
pub use status::{Decision, Status};

use crate::{
    billing::{Bill, BillLine},
    documents::{DocumentKind, distinct},
    money::{Cents, Currency},
    refusal::Refusal,
};

/// Stored as JSON with each application, so a change to these fields needs a migration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    status: Status,
    checklist: Vec<DocumentKind>,
    missing: Vec<DocumentKind>,
    bill: Bill,
    consented_version: Option<u32>,
    /// What the office has received for it and keeps.
    paid: Cents,
    /// The fees that are not refundable, in the last bill that the citizen agreed to.
    agreed_to_lose: Cents,
    /// The ruling that stands. A request for more stands until it is met.
    ruling: Option<Ruling>,
    /// When the next step is due. Once it is finished, that is the return of a deposit.
    deadline: Option<Timestamp>,
    /// The part of `paid` that is to come back after the event.
    deposit_held: Cents,
    /// The step at which a clerk has taken it up again, until a clerk acts once more.
    reopened_as: Option<Status>,
    /// It has ended because the town cannot give the place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_cancelled: bool,
    /// Something has been filed since the case was last sent on, or a clerk last decided.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_replied: bool,
    #[serde(default, skip_serializing_if = "WrittenOff::is_nothing")]
    written_off: WrittenOff,
}

impl Case {
    pub(crate) fn open<'a>(
        checklist: impl IntoIterator<Item = &'a DocumentKind>,
        bill: Bill,
        pay_by: Timestamp,
    ) -> Self {
        let checklist = distinct(checklist);
        Self {
            status: Status::ChecklistIssued,
            missing: checklist.clone(),
            checklist,
            bill,
            consented_version: None,
            paid: Cents::ZERO,
            agreed_to_lose: Cents::ZERO,
            ruling: None,
            deadline: Some(pay_by),
            deposit_held: Cents::ZERO,
            reopened_as: None,
            is_cancelled: false,
            has_replied: false,
            written_off: WrittenOff::default(),
        }
    }

    /// The bill, once the documents have cleared for the first time.
    pub fn bill(&self) -> Result<&Bill, Refusal> {
        if self.status == Status::ChecklistIssued && self.ruling.is_none() {
            return Err(self.not_now("Fees are not assessed"));
        }
        Ok(&self.bill)
    }

    pub fn bill_to_agree(&self) -> Result<&Bill, Refusal> {
        self.require(Status::FeesAssessed, "Fees cannot be agreed")?;
        Ok(&self.bill)
    }

    /// `seen_version` is the bill that the citizen was shown.
    pub fn consent(&self, seen_version: u32) -> Result<Self, Refusal> {
        if self.bill_to_agree()?.version != seen_version {
            return Err(Refusal::because(
                "The fees have changed since they were shown. Look at them again.",
            ));
        }
        Ok(Self {
            status: Status::AwaitingPayment,
            consented_version: Some(seen_version),
            agreed_to_lose: self.bill.not_refundable(),
            ..self.clone()
        })
    }

    pub fn bill_to_pay(&self) -> Result<&Bill, Refusal> {
        self.require(Status::AwaitingPayment, "Fees cannot be paid")?;
        if self.consented_version != Some(self.bill.version) {
            return Err(Refusal::because("The citizen has not agreed to these fees."));
        }
        Ok(&self.bill)
    }

    /// Money has arrived for this version of the bill. It keeps no more than is agreed and due.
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
            return Err(self.not_now("Fees cannot be reassessed"));
        }
        Ok(())
    }

    /// The consent to the old bill does not cover the new one.
    pub fn reassess(&self, lines: Vec<BillLine>, reason: &str) -> Result<Self, Refusal> {
        self.may_reassess()?;
        let bill = self.bill.reassessed(lines, reason)?;
        let next =
            Self { paid: self.paid.min(bill.total()), bill, reopened_as: None, ..self.clone() };
        Ok(Self { status: next.status_once_complete(), ..next })
    }

    pub fn decide(&self, ruling: Ruling) -> Result<Self, Refusal> {
        if self.status.is_finished() || ruling.decision() != Decision::Denied {
            self.require(Status::UnderReview, "No decision can be made")?;
        }
        let mut next = self.clone();
        next.status = match &ruling {
            Ruling::Approved { .. } => {
                (next.deposit_held, next.missing) = (self.bill.deposit(), Vec::new());
                Status::Approved
            }
            Ruling::Denied { .. } => {
                next.paid = self.paid_after_refund(self.bill.refunds.denied);
                Status::Denied
            }
            Ruling::MoreInfo { needs, .. } => {
                next.checklist = distinct(self.checklist.iter().chain(needs));
                (next.missing, next.has_replied) = (needs.clone(), false);
                Status::ChecklistIssued
            }
        };
        (next.ruling, next.reopened_as) = (Some(ruling), None);
        Ok(next)
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn checklist(&self) -> &[DocumentKind] {
        &self.checklist
    }

    pub fn missing(&self) -> &[DocumentKind] {
        // At other times it remembers them only in case it is reopened.
        if self.status == Status::ChecklistIssued { &self.missing } else { &[] }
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
        self.paid == self.bill.total()
    }

    /// What the clerk has to say: of the ruling that stands, of reopening, or of fees yet to be paid.
    pub fn detail(&self) -> Option<&str> {
        let of_fees = || {
            self.bill
                .reason
                .as_deref()
                .filter(|_| self.due() > Cents::ZERO || self.is_just_reopened())
        };
        self.ruling().map(Ruling::detail).or_else(of_fees)
    }

    /// Whether an absent citizen should hear of the step from `before`. The end of a reassessment
    /// counts, so that nobody is reminded of fees that they have paid.
    pub fn is_news_since(&self, before: &Self) -> bool {
        let has_become = |status| self.status == status && before.status != status;
        self.decision() != before.decision()
            || self.bill.version != before.bill.version
            || has_become(Status::Withdrawn)
            || has_become(Status::Expired)
            || (before.status == Status::UnderReview && self.due() > Cents::ZERO)
            || (has_become(Status::UnderReview) && self.bill.reason.is_some())
    }

    pub fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }

    pub fn is_asked_for(&self, kind: &DocumentKind) -> bool {
        matches!(&self.ruling, Some(Ruling::MoreInfo { needs, .. }) if needs.contains(kind))
    }

    pub fn decision(&self) -> Decision {
        self.ruling().map_or(Decision::Pending, Ruling::decision)
    }

    fn status_once_complete(&self) -> Status {
        if self.is_paid() { Status::UnderReview } else { Status::FeesAssessed }
    }

    fn require(&self, status: Status, otherwise: &str) -> Result<(), Refusal> {
        if self.status == status { Ok(()) } else { Err(self.not_now(otherwise)) }
    }

    fn not_now(&self, what: &str) -> Refusal {
        Refusal::because(format!(
            "{what} while the application is {}: {}.",
            self.status,
            self.status.explained()
        ))
    }
}
