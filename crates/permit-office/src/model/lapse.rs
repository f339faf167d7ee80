//! What happens when nobody acts in time: an unpaid hold expires, a request for documents ends as
//! the catalogue says, and a deposit goes back.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Case, Town};

use crate::model::{application::Application, history::Change};

const RECHECK_PAYMENT_AFTER: SignedDuration = SignedDuration::from_mins(1);

/// Why a missed deadline may not be the citizen's fault.
#[derive(Clone, Copy)]
pub enum Excuse {
    /// Their bank is slow to confirm a payment, or a restore may have lost one.
    MayHavePaid,
    /// Nobody can pay for a closed place.
    PlaceClosed,
}

pub enum Lapse {
    WaitUntil(Timestamp),
    Advance(Box<Case>, Change),
}

impl Lapse {
    /// For an application whose deadline has passed. `lapsed` is what [`Case::lapse`] gave.
    pub fn decide(
        Application { case, plan, .. }: &Application,
        lapsed: Case,
        excuse: Option<Excuse>,
        town: &Town,
        now: Timestamp,
    ) -> Self {
        match excuse {
            Some(Excuse::MayHavePaid) => Self::WaitUntil(now + RECHECK_PAYMENT_AFTER),
            Some(Excuse::PlaceClosed) if now < plan.starts_at() => {
                Self::WaitUntil(plan.starts_at())
            }
            // The day has come and the place is still closed, so it is the town that has failed.
            Some(Excuse::PlaceClosed) => {
                let cancelled = case.cancel_as_closed(town, now);
                let reason = cancelled.detail().unwrap_or_default().into();
                Self::Advance(cancelled.into(), Change::Cancelled { reason })
            }
            None if case.status().is_finished() => {
                let change = Change::deposit_returned(case, &lapsed, "");
                Self::Advance(lapsed.into(), change)
            }
            None => Self::Advance(lapsed.into(), Change::Lapsed),
        }
    }
}

#[cfg(test)]
mod tests {
    use permit_rules::Status;

    use super::*;
    use crate::model::fixtures::{catalogue, opened};

    fn unpaid_at(now: Timestamp, excuse: Option<Excuse>) -> Lapse {
        let (application, catalogue) = (opened(), catalogue());
        let lapsed = application.case.lapse(&catalogue.terms(&application.permit_type), now);
        Lapse::decide(&application, lapsed.unwrap(), excuse, &catalogue.town, now)
    }

    #[test]
    fn an_unpaid_hold_expires_unless_a_payment_may_be_on_its_way() {
        let deadline = opened().case.pay_by().unwrap();
        assert!(matches!(
            unpaid_at(deadline, None),
            Lapse::Advance(case, Change::Lapsed) if case.status() == Status::Expired
        ));
        assert!(matches!(unpaid_at(deadline, Some(Excuse::MayHavePaid)), Lapse::WaitUntil(_)));
    }

    #[test]
    fn a_hold_on_a_closed_place_waits_for_its_day_and_is_then_cancelled() {
        let (Application { case, plan, .. }, closed) = (opened(), Some(Excuse::PlaceClosed));
        assert!(matches!(
            unpaid_at(case.pay_by().unwrap(), closed),
            Lapse::WaitUntil(time) if time == plan.starts_at()
        ));
        assert!(matches!(
            unpaid_at(plan.starts_at(), closed),
            Lapse::Advance(case, Change::Cancelled { .. }) if case.is_cancelled()
        ));
    }
}
