//! A refund is stored with its key in the transaction that causes it. `payments` sends it afterwards.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::random_id;
use permit_rules::{Case, Cents};

use super::totals::unbooked;
use crate::{
    model::{
        ids::RefundId,
        ledger::{Entry, Note, Subject},
        payment::Payment,
        refund::{KEY_PREFIX, Refund, RefundState},
        settling::SettlingJob,
    },
    store::{discrepancies, ledger, payments, refunds, restores, settling},
};

/// `case` is as it will be without this money.
pub async fn order_refund(
    transaction: &Transaction,
    case: &Case,
    payment: &Payment,
    amount: Cents,
    now: Timestamp,
) -> Result<()> {
    // After a restore it may have been sent already. The recovery orders what has not.
    if amount == Cents::ZERO || restores::is_marked(transaction).await? {
        return Ok(());
    }
    add_refund(transaction, case, payment, amount, RefundState::first(payment), now).await
}

pub async fn add_refund(
    transaction: &Transaction,
    case: &Case,
    payment: &Payment,
    amount: Cents,
    state: RefundState,
    now: Timestamp,
) -> Result<()> {
    if amount == Cents::ZERO {
        return Ok(());
    }
    let key = RefundId::from(random_id(KEY_PREFIX));
    let split =
        unbooked(transaction, &payment.application_id, case).await?.times(-1).within(amount);
    let refund = refunds::add_unresolved(transaction, &key, payment, amount, split, now).await?;
    match state {
        RefundState::Unresolved => {
            settling::schedule(transaction, &SettlingJob::Refund(key), now).await
        }
        state => move_refund(transaction, &refund, state, Note::default(), now).await,
    }
}

/// The one way in which a refund's state changes, so that each change is booked.
pub async fn move_refund(
    transaction: &Transaction,
    refund: &Refund,
    state: RefundState,
    note: Note<'_>,
    now: Timestamp,
) -> Result<()> {
    let payment = payments::existing(transaction, &refund.payment).await?;
    refunds::set_state(transaction, &refund.key, state).await?;
    discrepancies::remove(transaction, &(&refund.key).into()).await?;
    let reverses = if refund.state.is_sent() && !state.is_sent() {
        let subject = Subject::Refund(refund.key.clone());
        Some(ledger::last_movement(transaction, &payment, &subject).await?.position)
    } else {
        None
    };
    let entry = Entry::refund_changed(refund, state, reverses, note);
    ledger::add(transaction, &payment, entry, now).await
}

pub async fn cancel_refund(
    transaction: &Transaction,
    refund: &Refund,
    now: Timestamp,
) -> Result<()> {
    move_refund(transaction, refund, RefundState::Cancelled, Note::default(), now).await
}
