//! Whose turn it is, and until when.

use std::mem::discriminant;

use jiff::Timestamp;

use super::Case;
use crate::{
    case::{Ruling, Status},
    event::Plan,
    money::Cents,
    town::Terms,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Awaited {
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

impl Awaited {
    pub fn of(case: &Case) -> Option<Self> {
        match (case.status, case.ruling().and_then(Ruling::respond_by)) {
            (_, Some(respond_by)) => Some(Self::Documents { respond_by }),
            (Status::UnderReview, _) => Some(Self::Decision),
            (status, _) if status.is_finished() => {
                (case.deposit_held > Cents::ZERO).then_some(Self::ReturnOfDeposit)
            }
            _ => Some(Self::Payment { bill_version: case.bill.version }),
        }
    }
}

impl Terms<'_> {
    /// Call this after each transition. It sets a new deadline if the case now awaits something
    /// other than it did `before`.
    pub fn timed(&self, case: Case, before: &Case, plan: &Plan, now: Timestamp) -> Case {
        if Awaited::of(&case) == Awaited::of(before) {
            return case;
        }
        Case { deadline: self.new_deadline(&case, plan, now), ..case }
    }

    /// [`Self::timed`], after a change of plan. A step may fall due sooner, but never later, or a
    /// place could be held for ever without payment.
    pub fn retimed(&self, case: Case, before: &Case, plan: &Plan, now: Timestamp) -> Case {
        let [step, old_step] = [&case, before].map(|it| Awaited::of(it).as_ref().map(discriminant));
        let kept = before.deadline().filter(|_| step == old_step);
        let new = self.new_deadline(&case, plan, now);
        Case { deadline: new.map(|new| kept.map_or(new, |it| it.min(new))), ..case }
    }

    /// For a hold that could not be paid for until now.
    pub fn with_new_time_to_pay(&self, case: &Case, plan: &Plan, now: Timestamp) -> Case {
        let anew = case.pay_by().and_then(|_| self.new_deadline(case, plan, now));
        Case { deadline: case.deadline.max(anew), ..case.clone() }
    }

    fn new_deadline(&self, case: &Case, plan: &Plan, now: Timestamp) -> Option<Timestamp> {
        let town = self.town;
        let deadline = match Awaited::of(case)? {
            Awaited::Payment { .. } => plan.deadline(town, now, town.days_to_pay),
            Awaited::Documents { respond_by } => respond_by,
            Awaited::Decision => plan.deadline(town, now, self.days_to_decide),
            Awaited::ReturnOfDeposit => {
                town.deadline(plan.span(town).ends_at.max(now), town.days_to_return_deposit)
            }
        };
        Some(case.change_lapses_at().map_or(deadline, |until| deadline.min(until)))
    }
}
