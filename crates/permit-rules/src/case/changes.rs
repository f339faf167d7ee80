//! A change of plan. An open case takes it at once. An approved one goes through the steps of an
//! application again, while its permit stands: a denial or a missed deadline then ends only the change.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Case, WrittenOff};
use crate::{
    billing::{Bill, BillLine},
    case::{Ruling, Status},
    documents::{DocumentKind, distinct},
    money::Cents,
    refusal::{Refusal, read_reason},
};

/// The permit that stands while a change to it is open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Standing {
    pub permit: Case,
    /// The change lapses then, since one of the two plans must be followed.
    pub until: Timestamp,
    /// A clerk has approved the change on these conditions. It counts once it is complete and paid.
    pub approval: Option<String>,
}

/// The terms on which a case can change its plan.
pub struct Offer {
    pub(crate) lines: Vec<BillLine>,
    /// The documents that only the new plan needs, and those that only the old one did.
    pub(crate) now_needed: Vec<DocumentKind>,
    pub(crate) no_longer_needed: Vec<DocumentKind>,
}

impl Case {
    pub fn may_change(&self) -> Result<(), Refusal> {
        if !self.status.holds_the_place() {
            return Err(self.not_now("cannot.change"));
        }
        Ok(())
    }

    /// `until` is when a change to a permit must have been decided and paid.
    pub fn change(&self, offer: Offer, until: Timestamp) -> Result<Self, Refusal> {
        self.may_change()?;
        let mut next = self.clone();
        if self.status == Status::Approved {
            (next.ruling, next.deposit_held) = (None, Cents::ZERO);
            next.written_off = WrittenOff::default();
        }
        next.standing = self
            .permit()
            .map(|permit| Box::new(Standing { permit: permit.clone(), until, approval: None }));
        (next.bill, next.reopened_as) = (self.bill.with_lines(offer.lines), None);
        next.paid = next.paid_towards(&next.bill);

        let is_spare = |kind: &_| {
            offer.no_longer_needed.contains(kind)
                && self.missing.contains(kind)
                && !self.is_asked_for(kind)
        };
        next.checklist.retain(|kind| !is_spare(kind));
        next.missing.retain(|kind| !is_spare(kind));
        let new = offer.now_needed.iter().filter(|kind| !self.checklist.contains(kind));
        next.missing.extend(new.clone().cloned());
        next.checklist = distinct(next.checklist.iter().chain(new));

        let is_no_dearer = next.bill.total() <= self.bill.total()
            && next.bill.not_refundable() <= self.bill.not_refundable();
        next.status = match self.status {
            _ if !next.missing.is_empty() => Status::ChecklistIssued,
            status @ Status::ChecklistIssued if self.ruling.is_some() || self.has_replied => status,
            // The citizen may have sent the money already, so their consent covers a lower bill.
            status @ Status::AwaitingPayment if is_no_dearer && !next.is_paid() => {
                next.consented_version = Some(next.bill.version);
                status
            }
            _ => next.status_once_complete(),
        };
        Ok(next)
    }

    pub fn may_strike(&self) -> Result<(), Refusal> {
        if self.status.is_finished() || self.is_changing() {
            return Err(refusal!("refusal.too-late-to-strike"));
        }
        Ok(())
    }

    /// `offer` is for the plan without the claim that a clerk has struck out.
    pub fn strike(&self, offer: Offer, reason: &str) -> Result<Self, Refusal> {
        self.may_strike()?;
        let mut next = self.change(offer, Timestamp::MAX)?;
        next.bill.reason = Some(read_reason(reason)?);
        Ok(next)
    }

    /// The case as it was approved, while that approval stands.
    pub fn permit(&self) -> Option<&Self> {
        let own = (self.status == Status::Approved).then_some(self);
        self.standing.as_ref().map(|standing| &standing.permit).or(own)
    }

    /// The permit while a change to it is open, and otherwise the case itself.
    pub fn as_it_stands(&self) -> &Self {
        self.permit().unwrap_or(self)
    }

    /// Whether a change to its permit is open.
    pub fn is_changing(&self) -> bool {
        self.standing.is_some()
    }

    pub fn is_change_approved(&self) -> bool {
        self.standing.as_ref().is_some_and(|standing| standing.approval.is_some())
    }

    pub fn has_an_undecided_change(&self) -> bool {
        self.is_changing() && !self.is_change_approved()
    }

    pub fn change_lapses_at(&self) -> Option<Timestamp> {
        self.standing.as_ref().map(|standing| standing.until)
    }

    /// Empty `conditions` leave those of the permit as they are.
    pub fn approve_change(&self, conditions: &str) -> Self {
        let mut next = self.clone();
        if let Some(Standing { permit, approval, .. }) = next.standing.as_deref_mut() {
            let old = permit.ruling().map_or("", Ruling::detail);
            *approval = Some(if conditions.is_empty() { old } else { conditions }.to_owned());
        }
        next
    }

    /// The new permit, once a change to the old one is approved, complete and paid.
    pub fn with_change_made(&self) -> Option<Self> {
        let detail = self.standing.as_ref()?.approval.clone()?;
        let paid = self.paid.min(self.bill.total());
        Self { standing: None, paid, ..self.clone() }.decide(Ruling::Approved { detail }).ok()
    }

    /// The permit as it was, if a change to it is open. What was paid for the change goes back.
    pub fn without_change(&self) -> Option<Self> {
        let permit = &self.standing.as_ref()?.permit;
        // No version comes twice, or a late payment could count for a bill that it was not for.
        let version = self.bill.version + u32::from(self.bill != permit.bill);
        Some(Self { bill: Bill { version, ..permit.bill.clone() }, ..permit.clone() })
    }

    /// The case without any open change.
    pub fn unchanged(&self) -> Self {
        self.without_change().unwrap_or_else(|| self.clone())
    }

    /// For a case with no open change. The consent to a bill covers a lower one.
    pub(crate) fn with_lower_bill(&self, lines: Vec<BillLine>) -> Self {
        let mut next = Self { bill: self.bill.with_lines(lines), ..self.clone() };
        if self.consented_version == Some(self.bill.version) {
            next.consented_version = Some(next.bill.version);
        }
        if self.status == Status::Approved {
            let less = self.bill.total() - next.bill.total();
            next.written_off.fees = self.written_off.fees - less;
            next.paid = self.paid - (less - self.written_off.fees);
            next.deposit_held = self.deposit_held.min(next.bill.deposit());
            return next;
        }
        next.paid = next.paid_towards(&next.bill);
        next.offset(Cents::ZERO)
    }

    /// `None` if they come to more than is paid, or a clerk has set the bill.
    pub(crate) fn with_paid_lines(&self, lines: Vec<BillLine>) -> Option<Self> {
        let bill = self.bill.with_lines(lines);
        let is_fit = bill.total() <= self.paid && self.bill.reason.is_none();
        is_fit.then(|| Self { bill, ..self.clone() })
    }

    /// What stays paid under a new bill. A permit that stands keeps its money until it is replaced.
    pub(super) fn paid_towards(&self, bill: &Bill) -> Cents {
        let for_the_permit = self.standing.as_ref().map_or(Cents::ZERO, |it| it.permit.paid);
        self.paid.min(bill.total().max(for_the_permit))
    }

    /// The case whose bill the money is for: the permit, until more is paid for a change to it.
    pub fn as_paid(&self) -> &Self {
        self.permit().filter(|permit| permit.paid == self.paid).unwrap_or(self)
    }
}
