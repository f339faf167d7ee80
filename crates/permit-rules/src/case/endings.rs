//! The ways in which a case ends, what each does with the money, and reopening.

use jiff::Timestamp;

use super::{
    Case, WrittenOff,
    deadlines::Awaited,
    ruling::{STILL_CLOSED, UNANSWERED},
};
use crate::{
    case::{Ruling, Status},
    money::Cents,
    refusal::{Refusal, read_reason},
    town::{Terms, Town, Unanswered},
};

impl Case {
    pub fn withdraw(&self) -> Result<Self, Refusal> {
        if let Some(permit) = self.without_change() {
            return permit.withdraw();
        }
        let percent = match self.status {
            Status::Approved => self.bill.refunds.withdrawn_after_approval,
            status if status.is_finished() => return Err(self.not_now("cannot.withdraw")),
            _ => self.bill.refunds.withdrawn,
        };
        Ok(self.given_up(Status::Withdrawn, percent))
    }

    /// The case after its deadline has passed, or `None` until then.
    pub fn lapse(&self, terms: &Terms, now: Timestamp) -> Option<Self> {
        self.lapses_at().filter(|&at| at <= now)?;
        if self.change_lapses_at().is_some_and(|until| until <= now) {
            return self.without_change();
        }
        let in_review = || Self { status: Status::UnderReview, ruling: None, ..self.clone() };
        match (Awaited::of(self)?, terms.when_unanswered) {
            (Awaited::ReturnOfDeposit, _) => self.return_deposit(Cents::ZERO, "").ok(),
            // Everything is filed, and the citizen only forgot to send the case on.
            (Awaited::Documents { .. }, _) if self.is_complete() => self.send_on().ok(),
            (Awaited::Documents { .. }, Unanswered::Review) => {
                Some(Self { status: self.status_once_complete(), ..in_review() })
            }
            (Awaited::Documents { .. }, Unanswered::Deny) => {
                in_review().decide(Ruling::automatic(UNANSWERED, terms.town, now)).ok()
            }
            _ if self.is_changing() => self.without_change(),
            _ => Some(self.given_up(Status::Expired, self.bill.refunds.withdrawn)),
        }
    }

    pub(super) fn given_up(&self, status: Status, refunded_percent: u8) -> Self {
        let paid = self.paid_after_refund(refunded_percent);
        let if_all_had_come = self.recover(self.written_off()).paid_after_refund(refunded_percent);
        let written_off = WrittenOff { fees: if_all_had_come - paid, deposit: Cents::ZERO };
        Self { status, paid, written_off, deposit_held: Cents::ZERO, ruling: None, ..self.clone() }
    }

    pub fn may_revoke(&self) -> Result<(), Refusal> {
        self.permit().map(drop).ok_or_else(|| self.not_now("cannot.revoke"))
    }

    /// A revocation is stored as a denial, so that the case no longer reads as approved and the
    /// citizen can appeal. Once the place has been used, a deposit is still held against damage,
    /// and the fees for the days that are over, which are `used`, do not come back.
    pub fn revoke(&self, denial: Ruling, used: Option<Cents>) -> Result<Self, Refusal> {
        self.may_revoke()?;
        if let Some(permit) = self.without_change() {
            return permit.revoke(denial, used);
        }
        let deposit_held = if used.is_some() { self.deposit_held } else { Cents::ZERO };
        let revoked = self.given_up(Status::Revoked, self.bill.refunds.revoked);
        let fees = self.paid - self.deposit_held;
        let at_least = fees - (fees - used.unwrap_or_default()).percent(self.bill.refunds.revoked);
        Ok(Self {
            paid: revoked.paid.max(at_least) + deposit_held,
            deposit_held,
            ruling: Some(denial),
            ..revoked
        })
    }

    pub fn may_cancel(&self) -> Result<(), Refusal> {
        if !self.status.holds_the_place() {
            return Err(self.not_now("cannot.cancel"));
        }
        Ok(())
    }

    /// The town cannot give the place after all.
    pub fn cancel(&self, denial: Ruling) -> Result<Self, Refusal> {
        self.may_cancel()?;
        Ok(self.cancelled(denial))
    }

    /// For a hold whose day has come while its place is closed.
    pub fn cancel_as_closed(&self, town: &Town, now: Timestamp) -> Self {
        self.cancelled(Ruling::automatic(STILL_CLOSED, town, now))
    }

    fn cancelled(&self, denial: Ruling) -> Self {
        let status = if self.permit().is_some() { Status::Revoked } else { Status::Denied };
        Self {
            status,
            ruling: Some(denial),
            reopened_as: None,
            is_cancelled: true,
            ..self.unchanged()
        }
        .at_the_towns_cost()
    }

    /// For a case that has just ended through no fault of the citizen's: the town keeps nothing.
    pub fn at_the_towns_cost(self) -> Self {
        Self {
            paid: Cents::ZERO,
            deposit_held: Cents::ZERO,
            written_off: WrittenOff::default(),
            ..self
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    pub fn may_reopen(&self) -> Result<(), Refusal> {
        if self.status.holds_the_place() {
            return Err(self.not_now("cannot.reopen"));
        }
        Ok(())
    }

    /// What was refunded must be agreed to and paid again, so the bill gets a new version.
    pub fn reopen(&self, reason: &str) -> Result<Self, Refusal> {
        self.may_reopen()?;
        let status = match self.missing[..] {
            [] if !self.has_replied => self.status_once_complete(),
            _ => Status::ChecklistIssued,
        };
        let bill = self.bill.reissued(read_reason(reason)?);
        Ok(Self {
            status,
            bill,
            ruling: None,
            deposit_held: Cents::ZERO,
            reopened_as: Some(status),
            is_cancelled: false,
            written_off: WrittenOff::default(),
            ..self.clone()
        })
    }

    pub fn is_just_reopened(&self) -> bool {
        self.reopened_as == Some(self.status)
    }

    /// Whether the bill that stands was issued by a reopening, and not by a reassessment.
    pub fn was_reopened(&self) -> bool {
        self.reopened_as.is_some()
    }

    pub fn deposit_held(&self) -> Cents {
        self.deposit_held
    }

    pub fn may_return_deposit(&self) -> Result<(), Refusal> {
        if self.deposit_held == Cents::ZERO {
            return Err(refusal!("refusal.no-deposit"));
        }
        Ok(())
    }

    /// To keep any of the deposit, the clerk must say why.
    pub fn return_deposit(&self, kept: Cents, reason: &str) -> Result<Self, Refusal> {
        self.may_return_deposit()?;
        if !(Cents::ZERO..=self.deposit_held).contains(&kept) {
            let held = self.currency().of(self.deposit_held);
            return Err(refusal!("refusal.over-the-deposit", held));
        }
        if kept > Cents::ZERO || !reason.trim().is_empty() {
            read_reason(reason)?;
        }
        let paid = self.paid - (self.deposit_held - kept);
        Ok(Self { paid, deposit_held: Cents::ZERO, ..self.clone() })
    }

    /// The case without the clerk's words, which may be about a person.
    pub fn erased(&self, has_claimed: bool) -> Self {
        let mut next = self.clone();
        next.bill.erase_words(has_claimed);
        next.ruling.iter_mut().for_each(Ruling::erase_words);
        next
    }

    /// What was paid counts first for the fees that are kept, and then for the deposit.
    pub(super) fn paid_after_refund(&self, percent: u8) -> Cents {
        let deposit = self.bill.deposit().min(self.paid - self.kept());
        self.paid - deposit - (self.paid - self.kept() - deposit).percent(percent)
    }

    pub(super) fn kept(&self) -> Cents {
        self.agreed_to_lose.min(self.bill.not_refundable())
    }
}
