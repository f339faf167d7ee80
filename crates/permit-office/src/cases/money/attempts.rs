//! What a case needs to know of its unresolved attempt to pay.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};

use crate::{
    model::{application::Application, ids::ApplicationId, settling::SettlingJob},
    store::{payments, settling},
};

/// Whether money may be on its way, so that nobody should be asked to pay.
pub async fn is_being_confirmed(reader: &Reader, application: &Application) -> Result<bool> {
    if application.case.bill_to_pay().is_err() {
        return Ok(false);
    }
    let unresolved = payments::unresolved(reader, &application.id).await?;
    Ok(unresolved.is_some_and(|it| it.may_be_on_its_way()))
}

/// After a change to the application, which may have outdated its open attempt.
pub async fn recheck(
    transaction: &Transaction,
    application: &ApplicationId,
    now: Timestamp,
) -> Result<()> {
    match payments::unresolved(transaction, application).await? {
        Some(payment) => {
            settling::schedule(transaction, &SettlingJob::Attempt(payment.key), now).await
        }
        None => Ok(()),
    }
}
