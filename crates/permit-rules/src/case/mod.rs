//! The state machine. Each transition gives a new state, or a refusal.
//!
//! ```text
//! ChecklistIssued ─ file ─────▶ FeesAssessed, or UnderReview if nothing is due
//! FeesAssessed ──── consent ──▶ AwaitingPayment
//! AwaitingPayment ─ receive ──▶ UnderReview, once nothing is due
//! UnderReview ───── decide ───▶ Approved, Denied, or ChecklistIssued for MORE_INFO
//! steps 2 to 4 ──── reassess ─▶ FeesAssessed, or UnderReview if nothing is due
//! any open case ─── deny ─────▶ Denied
//! open or Approved  cancel ───▶ Denied or Revoked, and all that was paid goes back
//! open or Approved  withdraw ─▶ Withdrawn
//! steps 1 to 3 ──── lapse ────▶ Expired; for MORE_INFO also Denied or UnderReview
//! Approved ──────── revoke ───▶ Revoked
//! any open case ─── change ───▶ the first step that is not done
//! Approved ──────── change ───▶ the same, while the permit stands; then Approved again
//! all other ends ── reopen ───▶ the first step that is not done
//! ```
//!
//! Whatever a transition takes off `paid` is owed to the citizen.
//!
//! This file has the documents and the decision. The other steps are in `fees`, `changes` and
//! `endings`.

mod changes;
mod deadlines;
mod endings;
mod fees;
mod ruling;
mod status;

pub use changes::Offer;
use changes::Standing;
use deadlines::Awaited;
pub use fees::PaidLine;
use fees::WrittenOff;
use jiff::Timestamp;
pub use ruling::Ruling;
use serde::{Deserialize, Serialize};
pub use status::{Decision, Status};

use crate::{
    billing::Bill,
    documents::{DocumentKind, Screening, distinct},
    money::Cents,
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
    /// What the office has received for the case and keeps.
    paid: Cents,
    /// The fees that are not refundable, in the last bill that the citizen agreed to.
    agreed_to_lose: Cents,
    /// The ruling that stands. A request for more documents stands until they are sent on.
    ruling: Option<Ruling>,
    /// When the next step is due. For a finished case, the next step is the return of a deposit.
    deadline: Option<Timestamp>,
    /// The part of `paid` that is to come back after the event.
    deposit_held: Cents,
    /// The step at which a clerk has reopened the case. The clerk's next action clears this.
    reopened_as: Option<Status>,
    /// The case has ended because the town cannot give the place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_cancelled: bool,
    /// Something has been filed since the case was last sent on, or a clerk last decided.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_replied: bool,
    #[serde(default, skip_serializing_if = "WrittenOff::is_nothing")]
    written_off: WrittenOff,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    standing: Option<Box<Standing>>,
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
            standing: None,
        }
    }

    pub fn may_file(&self) -> Result<(), Refusal> {
        self.require(Status::ChecklistIssued, "cannot.file")
    }

    /// Documents add up over several filings. A document that screening rejected counts as missing.
    pub fn store(&self, filed: &[(DocumentKind, Screening)]) -> Result<Self, Refusal> {
        self.may_file()?;
        let mut next = self.clone();
        for (kind, screening) in filed {
            next.missing.retain(|missing| missing != kind);
            if matches!(screening, Screening::Rejected(_)) && self.checklist.contains(kind) {
                next.missing.push(kind.clone());
            }
            next.has_replied = true;
        }
        Ok(next)
    }

    /// Whether nothing is missing, and a clerk's question has had some reply.
    pub fn is_complete(&self) -> bool {
        self.status == Status::ChecklistIssued
            && self.missing.is_empty()
            && (self.ruling.is_none() || self.has_replied)
    }

    pub fn send_on(&self) -> Result<Self, Refusal> {
        self.may_file()?;
        if !self.is_complete() {
            return Err(refusal!("refusal.nothing-filed"));
        }
        Ok(Self {
            status: self.status_once_complete(),
            ruling: None,
            has_replied: false,
            ..self.clone()
        })
    }

    /// Stores the documents, and sends the case on if it is then complete.
    pub fn file(&self, filed: &[(DocumentKind, Screening)]) -> Result<Self, Refusal> {
        let next = self.store(filed)?;
        if filed.is_empty() || next.is_complete() { next.send_on() } else { Ok(next) }
    }

    pub fn decide(&self, ruling: Ruling) -> Result<Self, Refusal> {
        match (&ruling, self.without_change()) {
            (Ruling::Approved { detail }, Some(_)) => return Ok(self.approve_change(detail)),
            (Ruling::Denied { .. }, Some(permit)) => return Ok(permit),
            _ => {}
        }
        if self.status.is_finished() || ruling.decision() != Decision::Denied {
            self.require(Status::UnderReview, "cannot.decide")?;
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

    /// When the next step of an unfinished case is due: the clerk's or the citizen's.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| !self.status.is_finished())
    }

    /// Until when the place is held without payment.
    pub fn pay_by(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| matches!(Awaited::of(self), Some(Awaited::Payment { .. })))
    }

    pub fn decide_by(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| Awaited::of(self) == Some(Awaited::Decision))
    }

    /// When the case changes with nobody acting. A late decision only makes the case overdue.
    pub fn lapses_at(&self) -> Option<Timestamp> {
        let own = self.deadline.filter(|_| Awaited::of(self) != Some(Awaited::Decision));
        own.or(self.change_lapses_at())
    }

    pub fn checklist(&self) -> &[DocumentKind] {
        &self.checklist
    }

    pub fn missing(&self) -> &[DocumentKind] {
        // In any other status, `missing` is kept only for a later reopening.
        if self.status == Status::ChecklistIssued { &self.missing } else { &[] }
    }

    /// The clerk's words to the citizen: about the ruling that stands, the reopening, or the fees
    /// yet to be paid.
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
            || self.is_changing() != before.is_changing()
            || self.is_change_approved() != before.is_change_approved()
            || (self.is_changing()
                && before.status == Status::ChecklistIssued
                && self.status != before.status)
            || has_become(Status::Withdrawn)
            || has_become(Status::Expired)
            || (before.status == Status::UnderReview && self.due() > Cents::ZERO)
            || (has_become(Status::UnderReview) && (self.bill.version > 1 || self.is_changing()))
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

    fn require(&self, status: Status, otherwise: &'static str) -> Result<(), Refusal> {
        if self.status == status { Ok(()) } else { Err(self.not_now(otherwise)) }
    }

    /// `what` is the id of a message.
    fn not_now(&self, what: &'static str) -> Refusal {
        let (status, explained) = (self.status.to_string(), self.status.explained());
        refusal!("refusal.not-now", what = phrase!(what), status, explained)
    }
}
