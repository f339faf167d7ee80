//! Counts money that has just been found to have arrived, by whichever way.

use lasthop_db::{Result, Transaction};
use permit_rules::Cents;

use crate::{
    cases::{Cases, money},
    model::{
        application::Application,
        balance,
        history::Change,
        ledger::{Entry, Note},
        payment::Payment,
        principal::Principal,
    },
    store::{applications, ledger},
};

/// Books the payment and advances its case. What has come late or twice goes back. The caller has
/// locked the application.
pub async fn book(
    cases: &Cases,
    transaction: &Transaction,
    payment: &Payment,
    actor: &Principal,
    note: Note<'_>,
) -> Result<Application> {
    let before = applications::existing(transaction, &payment.application_id).await?;
    let Payment { bill_version, amount_minor, provider, .. } = *payment;
    let held = money::held(transaction, &before).await?;
    let overpaid = if provider.is_by_hand() {
        money::overpaid(transaction, &before).await?
    } else {
        Cents::ZERO
    };
    let case = balance::receive(&before.case, payment, held, overpaid);

    let split = money::unbooked(transaction, &before.id, &case).await?.within(amount_minor);
    let now = cases.clock.now();
    ledger::add(transaction, payment, Entry::payment_arrived(payment, split, note), now).await?;
    let surplus = (held - case.paid()).min(amount_minor);
    money::order_refund(transaction, &case, payment, surplus, now).await?;
    let change = Change::Paid { bill_version, amount_minor, provider };
    cases.advance(transaction, before, case, actor, change).await
}
