//! Whose turn it is, until when, and what happens if that time passes.

use jiff::Timestamp;

use super::{Case, ruling::UNANSWERED};
use crate::{
    case::{Ruling, Status},
    event::Plan,
    money::Cents,
    town::{Terms, Town, Unanswered},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    /// Includes the documents and the consent that come before the payment.
    Payment {
        bill_version: u32,
    },
    Documents {
        respond_by: Timestamp,
    },
    Decision,
    ReturnOfDeposit,
}

impl Case {
    /// When the next step of an unfinished case is due: the clerk's or the citizen's.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| !self.status.is_finished())
    }

    /// Until when the place is held without payment.
    pub fn pay_by(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| matches!(self.awaited(), Some(Awaited::Payment { .. })))
    }

    pub fn decide_by(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| self.awaited() == Some(Awaited::Decision))
    }

    /// When the case changes with nobody acting. A late decision only makes the case overdue.
    pub fn lapses_at(&self) -> Option<Timestamp> {
        self.deadline.filter(|_| self.awaited() != Some(Awaited::Decision))
    }

    /// Call this after each transition. It sets a new deadline if the case now awaits something
    /// other than it did `before`.
    pub fn timed(self, before: &Self, plan: &Plan, terms: &Terms, now: Timestamp) -> Self {
        if self.awaited() == before.awaited() {
            return self;
        }
        let town = terms.town;
        let deadline = self.awaited().map(|awaited| match awaited {
            Awaited::Payment { .. } => plan.deadline(town, now, town.days_to_pay),
            Awaited::Documents { respond_by } => respond_by,
            Awaited::Decision => plan.deadline(town, now, terms.days_to_decide),
            Awaited::ReturnOfDeposit => {
                town.deadline(plan.held(town).ends_at.max(now), town.days_to_return_deposit)
            }
        });
        Self { deadline, ..self }
    }

    /// For a hold that could not be paid for until now.
    pub fn with_new_time_to_pay(&self, plan: &Plan, town: &Town, now: Timestamp) -> Self {
        let anew = self.pay_by().map(|_| plan.deadline(town, now, town.days_to_pay));
        Self { deadline: self.deadline.max(anew), ..self.clone() }
    }

    /// The case after its deadline has passed, or `None` until then.
    pub fn lapse(&self, terms: &Terms, now: Timestamp) -> Option<Self> {
        self.lapses_at().filter(|&at| at <= now)?;
        let in_review = || Self { status: Status::UnderReview, ruling: None, ..self.clone() };
        match (self.awaited()?, terms.when_unanswered) {
            (Awaited::ReturnOfDeposit, _) => self.return_deposit(Cents::ZERO, "").ok(),
            // Everything is filed, and the citizen only forgot to send the case on.
            (Awaited::Documents { .. }, _) if self.is_complete() => self.send_on().ok(),
            (Awaited::Documents { .. }, Unanswered::Review) => Some(in_review()),
            (Awaited::Documents { .. }, Unanswered::Deny) => {
                in_review().decide(Ruling::automatic(UNANSWERED, terms.town, now)).ok()
            }
            _ => Some(self.given_up(Status::Expired, self.bill.refunds.withdrawn)),
        }
    }

    fn awaited(&self) -> Option<Awaited> {
        match (self.status, self.ruling().and_then(Ruling::respond_by)) {
            (_, Some(respond_by)) => Some(Awaited::Documents { respond_by }),
            (Status::UnderReview, _) => Some(Awaited::Decision),
            (status, _) if status.is_finished() => {
                (self.deposit_held > Cents::ZERO).then_some(Awaited::ReturnOfDeposit)
            }
            _ => Some(Awaited::Payment { bill_version: self.bill.version }),
        }
    }
}
