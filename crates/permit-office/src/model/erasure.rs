//! When a citizen's wish to be erased must wait.

use jiff::Timestamp;
use permit_rules::{Cents, Phrase, Status, Town, phrase};

use crate::model::{
    application::Application,
    discrepancy::Discrepancy,
    payment::{Payment, PaymentState},
    permit::last_minute,
    refund::{Refund, RefundState},
};

/// What the books have of one application.
pub struct Money {
    pub payments: Vec<Payment>,
    pub refunds: Vec<Refund>,
    pub discrepancies: Vec<Discrepancy>,
}

/// Empty if the application can be erased now.
pub fn obstacles(
    application: &Application,
    money: &Money,
    town: &Town,
    now: Timestamp,
) -> Vec<Phrase> {
    let Application { reference, case, plan, .. } = application;
    let is_owed = |refund: &&Refund| {
        matches!(refund.state, RefundState::Unresolved | RefundState::Owed | RefundState::Held)
    };
    let owed =
        case.deposit_held() + money.refunds.iter().filter(is_owed).map(|it| it.amount_minor).sum();
    let is_unsettled = !money.discrepancies.is_empty()
        || money.payments.iter().any(|it| it.state == PaymentState::Unresolved);
    let (held, amount) = (plan.span(town), case.currency().of(owed));
    let until = town.local(last_minute(held)).datetime();
    let all = [
        (!case.status().is_finished(), phrase!("refusal.erasure-open", reference)),
        (
            case.status() == Status::Approved && now < held.ends_at,
            phrase!("refusal.erasure-valid", reference, until),
        ),
        (owed > Cents::ZERO, phrase!("refusal.erasure-owed", amount, reference)),
        (is_unsettled, phrase!("refusal.money-unsettled", reference)),
    ];
    all.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
}
