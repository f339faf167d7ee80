//! What an application needs next from its citizen.

use jiff::Timestamp;
use permit_rules::{Decision, Status};

use super::application::Application;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStep {
    AwaitPaymentConfirmation,
    /// The permit's time has passed, and the town had closed the place.
    ClaimRefund,
    /// The date has passed with no decision.
    TooLate,
    PlaceClosed,
    /// The documents are all uploaded, and the citizen has yet to say so.
    SendOn,
    AnswerClerk,
    FileDocuments,
    AgreeToFees,
    Pay,
    AwaitDecision,
    CollectPermit,
    Nothing,
}

/// What bears on the next step, besides the application itself.
pub struct Circumstances {
    pub is_place_closed: bool,
    pub is_payment_being_confirmed: bool,
}

impl NextStep {
    pub fn of(application: &Application, circumstances: Circumstances, now: Timestamp) -> Self {
        let Circumstances { is_place_closed, is_payment_being_confirmed } = circumstances;
        let (case, is_over) = (&application.case, application.plan.ends_at() <= now);
        match case.status() {
            _ if is_payment_being_confirmed => Self::AwaitPaymentConfirmation,
            Status::Approved if is_place_closed && is_over => Self::ClaimRefund,
            Status::UnderReview if is_over => Self::TooLate,
            _ if is_place_closed && case.decision() != Decision::MoreInfo => Self::PlaceClosed,
            _ if case.is_complete() => Self::SendOn,
            Status::ChecklistIssued if case.missing().is_empty() => Self::AnswerClerk,
            Status::ChecklistIssued => Self::FileDocuments,
            Status::FeesAssessed => Self::AgreeToFees,
            Status::AwaitingPayment => Self::Pay,
            Status::UnderReview => Self::AwaitDecision,
            Status::Approved => Self::CollectPermit,
            _ => Self::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixtures::opened;

    #[test]
    fn a_payment_under_way_comes_before_a_closure_and_a_closure_before_the_checklist() {
        let application = opened();
        let next = |is_place_closed, is_payment_being_confirmed| {
            let circumstances = Circumstances { is_place_closed, is_payment_being_confirmed };
            NextStep::of(&application, circumstances, application.opened_at)
        };
        assert_eq!(next(false, false), NextStep::FileDocuments);
        assert_eq!(next(true, false), NextStep::PlaceClosed);
        assert_eq!(next(true, true), NextStep::AwaitPaymentConfirmation);
    }
}
