//! How a dispute, or a refund in the provider's dashboard, is booked.

use lasthop_db::FromRow;
use permit_providers::Outflow;

use crate::model::{
    application::Application,
    discrepancy::{Discrepancy, DiscrepancyKind},
    ledger::{Entry, EntryKind, Subject, SubjectState},
    payment::Payment,
    refund::{Refund, RefundState},
};

/// A ledger entry about an outflow.
#[derive(FromRow)]
pub struct BookedOutflow {
    /// The provider's id.
    subject: String,
    moved_minor: i64,
}

/// Whether, all told, money has left the charge.
pub fn has_left(booked: &[BookedOutflow]) -> bool {
    booked.iter().map(|it| it.moved_minor).sum::<i64>() < 0
}

/// What a change in a payment's outflows does to a refund.
pub enum RefundEffect {
    /// The citizen may have the money already.
    Hold,
    /// The money is back, so the refund is due after all.
    Release,
}

/// `before` and `after` are the payment's booked outflows, around the provider's latest news.
pub fn effect_on(
    refund: &Refund,
    payment: &Payment,
    before: &[BookedOutflow],
    after: &[BookedOutflow],
) -> Option<RefundEffect> {
    match (refund.state, has_left(before), has_left(after)) {
        _ if refund.payment != payment.key => None,
        (RefundState::Owed, false, true) => Some(RefundEffect::Hold),
        (RefundState::Held, true, false) => Some(RefundEffect::Release),
        _ => None,
    }
}

/// `None` if the outflow is `booked` already, and no money has moved since.
pub fn entry(outflow: &Outflow, booked: &[BookedOutflow]) -> Option<Entry<'static>> {
    let earlier = Vec::from_iter(booked.iter().filter(|it| it.subject == outflow.id));
    let gone = if outflow.is_gone { -outflow.amount.0 } else { 0 };
    let moved = gone - earlier.iter().map(|it| it.moved_minor).sum::<i64>();
    (moved != 0 || earlier.is_empty()).then(|| Entry {
        kind: if outflow.is_dispute { EntryKind::Dispute } else { EntryKind::OutsideRefund },
        subject: Subject::Outflow(outflow.id.clone()),
        state: SubjectState::Outflow(outflow.status.clone()),
        amount: if moved == 0 { -outflow.amount.0 } else { moved },
        moved,
        ..Entry::default()
    })
}

pub fn discrepancy(outflow: &Outflow, application: &Application) -> Discrepancy {
    let kind =
        if outflow.is_dispute { DiscrepancyKind::Dispute } else { DiscrepancyKind::OutsideRefund };
    Discrepancy::of(application, outflow.id.as_str(), kind, &outflow.cause, outflow.amount)
}

#[cfg(test)]
mod tests {
    use permit_rules::Cents;

    use super::*;

    #[test]
    fn a_dispute_is_booked_once_and_again_when_it_is_won() {
        let open = Outflow {
            id: "dp_1".into(),
            is_dispute: true,
            status: "needs_response".into(),
            cause: String::new(),
            amount: Cents(500),
            is_gone: true,
            is_over: false,
        };
        let moved = |outflow: &Outflow, booked: &[_]| entry(outflow, booked).map(|it| it.moved);
        assert_eq!(moved(&open, &[]), Some(-500));
        let booked = [BookedOutflow { subject: "dp_1".into(), moved_minor: -500 }];
        assert_eq!(moved(&open, &booked), None);
        assert_eq!(moved(&Outflow { is_gone: false, is_over: true, ..open }, &booked), Some(500));
    }
}
