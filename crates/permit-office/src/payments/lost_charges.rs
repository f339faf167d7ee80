//! Puts a charge that only Stripe remembers back into a restored database.

use lasthop_db::{Result, Transaction};
use permit_providers::{Books, Charge};

use super::{arrivals, handle::Payments};
use crate::{
    cases::money,
    model::{
        application::Application,
        discrepancy::Discrepancy,
        history::{Change, Consent},
        ledger::Note,
        payment::Provider,
        principal::Principal,
        settling::SettlingJob,
    },
    store::{self, applications, payment_recovery, settling},
};

/// The caller has locked the charge's application, if that exists. Safe to repeat.
pub async fn recover_charge(
    payments: &Payments,
    transaction: &Transaction,
    charge: &Charge,
    books: &Books,
) -> Result<()> {
    if store::payments::find(transaction, &charge.key.as_str().into()).await?.is_none() {
        let Some(application) =
            applications::find(transaction, &charge.application_id.as_str().into()).await?
        else {
            return match Discrepancy::of_stray(charge, books) {
                Some(stray) => money::list_discrepancy(transaction, &stray).await,
                None => Ok(()),
            };
        };
        recover_attempt(payments, transaction, application, charge).await?;
    }
    if charge.is_taken
        && let Some(payment) = payment_recovery::mark_taken(transaction, charge).await?
    {
        let stripe = Principal::provider(Provider::Stripe);
        arrivals::book(&payments.cases, transaction, &payment, &stripe, Note::default()).await?;
    }
    Ok(())
}

async fn recover_attempt(
    payments: &Payments,
    transaction: &Transaction,
    application: Application,
    charge: &Charge,
) -> Result<()> {
    let (cases, pretend) = (&payments.cases, payments.settings.is_pretend_at(Provider::Stripe));
    // An earlier attempt must have ended for this one to start.
    payment_recovery::cancel_unresolved(transaction, &application.id).await?;
    payment_recovery::add_attempt(transaction, &application.id, charge, pretend).await?;
    let job = SettlingJob::Attempt(charge.key.as_str().into());
    settling::schedule(transaction, &job, cases.clock.now()).await?;

    // No attempt starts without the citizen's yes to that very bill.
    if let Ok(case) = application.case.consent(charge.bill_version) {
        let (bill_version, amount_minor) = (charge.bill_version, case.due());
        let change = Change::FeesAgreed { bill_version, amount_minor, how: Consent::Recovered };
        cases.advance(transaction, application, case, &Principal::office(), change).await?;
    }
    Ok(())
}
