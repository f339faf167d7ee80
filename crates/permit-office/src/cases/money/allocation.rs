//! Books what the money that stays is for: fees or a deposit, and which lines of the bill.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};
use permit_rules::Case;

use super::totals::{holdings, unbooked};
use crate::{
    model::{application::Application, fee_line, ledger::Entry, payment::Payment, split::Split},
    store::{ledger, payments},
};

/// The payment under which entries about the case as a whole are booked.
pub async fn last_payment(reader: &Reader, application: &Application) -> Result<Option<Payment>> {
    Ok(payments::of(reader, &application.id).await?.into_iter().rfind(Payment::has_arrived))
}

/// Books how the purpose of the case's money has changed.
pub async fn allocate(
    transaction: &Transaction,
    before: &Case,
    after: &Application,
    now: Timestamp,
) -> Result<()> {
    let Some(payment) = last_payment(transaction, after).await? else { return Ok(()) };
    let split = unbooked(transaction, &after.id, &after.case).await?;
    if split != Split::default() {
        ledger::add(transaction, &payment, Entry::allocation(split), now).await?;
    }
    book_fee_lines(transaction, before, after, now).await
}

/// Books the difference between what is paid for and what the ledger has.
pub async fn book_fee_lines(
    transaction: &Transaction,
    before: &Case,
    after: &Application,
    now: Timestamp,
) -> Result<()> {
    let holdings = holdings(transaction, after).await?;
    let booked = ledger::fee_lines(transaction, &after.id).await?;
    for change in fee_line::changes(booked, before, &after.case, &holdings) {
        if let Some(payment) = change.payment(&holdings) {
            ledger::add(transaction, payment, change.entry(), now).await?;
        }
    }
    Ok(())
}
