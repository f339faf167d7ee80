//! Cash that a clerk has taken at the counter.

use permit_rules::{Cents, refusal};

use super::handle::Bookkeeping;
use crate::{
    cases::{closures, locking},
    model::{
        application::Application,
        error::{Error, Result},
        ids::{ApplicationRef, PaymentId},
        ledger::Note,
        payment::{PaymentState, Provider},
        principal::Principal,
    },
    payments::arrivals,
    store::payments::{self, NewPayment},
};

/// `revision` is the application's when the clerk looked at it. One revision takes cash once, so
/// a second click adds nothing.
pub async fn record_cash(
    books: &Bookkeeping,
    clerk: &Principal,
    id: &ApplicationRef,
    revision: i64,
    amount: Cents,
) -> Result<Application> {
    let transaction = books.database.write().await?;
    let application = locking::named(&transaction, id).await?;
    let key = PaymentId::from(format!("cash_{}_{revision}", application.number));
    if application.revision != revision {
        let recorded = payments::find(&transaction, &key).await?;
        if recorded
            .is_none_or(|it| (it.amount_minor, it.state) != (amount, PaymentState::Succeeded))
        {
            return Err(Error::Stale);
        }
        return Ok(transaction.commit().await.map(|()| application)?);
    }
    let case = &application.case;
    case.bill_to_pay()?;
    closures::refuse_money_if_closed(&transaction, &application, &books.cases.catalogue.town)
        .await?;
    if amount == Cents::ZERO || amount > case.due() {
        return Err(Error::Invalid(refusal!(
            "refusal.cash-amount",
            due = case.currency().of(case.due())
        )));
    }
    let new = NewPayment {
        key,
        application: &application,
        amount,
        provider: Provider::Cash,
        method: "cash",
        state: PaymentState::Succeeded,
        pretend: false,
    };
    let payment = payments::add(&transaction, new, books.cases.clock.now()).await?;
    let note = Note { by: Some(clerk), ..Note::default() };
    let application = arrivals::book(&books.cases, &transaction, &payment, clerk, note).await?;
    Ok(transaction.commit().await.map(|()| application)?)
}
