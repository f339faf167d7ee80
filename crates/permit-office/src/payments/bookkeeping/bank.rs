//! Money that went through the bank: a transfer that has come, or a refund that a clerk has sent.

use jiff::civil::Date;
use lasthop_db::{Reader, Transaction};
use lasthop_serve::tokens::random_id;
use permit_rules::phrase;

use super::handle::Bookkeeping;
use crate::{
    cases::{closures, locking, money},
    model::{
        application::Application,
        discrepancy::SENT_ANYWAY,
        error::{Result, refuse},
        history::Change,
        ids::{ApplicationRef, RefundId},
        ledger::Note,
        payment::{Payment, PaymentState, Provider},
        principal::Principal,
        refund::{Refund, RefundState},
        transfer::{self, ConfirmationPolicy, Recorded, Transfer, TransferWarning},
    },
    payments::arrivals,
    store::{
        applications,
        locks::STATEMENT_LINE,
        payments::{self, NewPayment},
        refunds,
    },
};

impl Bookkeeping {
    pub async fn record_transfer(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        transfer: Transfer<'_>,
    ) -> Result<Recorded> {
        let (line, statement_key) = transfer.line()?;
        transfer::check_value_date(transfer.value_date, self.today())?;
        let transaction = self.database.write().await?;
        STATEMENT_LINE.take(&transaction, [&statement_key]).await?;
        let application = locking::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        transfer.check_amount(&application.case)?;
        let of_the_line = payments::of_statement_line(&transaction, &statement_key).await?;
        if transfer.is_recorded(&application, &of_the_line)? {
            transaction.commit().await?;
            return Ok(Recorded::Yes(application.into()));
        }
        let warnings = warnings(&transaction, &application, &transfer, &of_the_line).await?;
        if transfer::awaits_consent(&application.case)
            && !closures::is_closed(&transaction, &application, &self.cases.catalogue.town).await?
        {
            return Err(transfer::refusal_until_agreed(warnings).into());
        }
        if !warnings.is_empty() {
            transaction.commit().await?;
            return Ok(Recorded::NotYet(warnings));
        }

        let new = NewPayment {
            key: random_id("pay").into(),
            application: &application,
            amount: transfer.amount,
            provider: Provider::Transfer,
            method: line,
            state: PaymentState::Succeeded,
            pretend: false,
        };
        let payment = payments::add(&transaction, new, self.cases.clock.now()).await?;
        payments::set_statement_key(&transaction, &payment.key, &statement_key).await?;
        let note = Note { by: Some(clerk), words: "", value_date: transfer.value_date };
        let application = arrivals::book(&self.cases, &transaction, &payment, clerk, note).await?;
        transaction.commit().await?;
        Ok(Recorded::Yes(application.into()))
    }

    /// A clerk says that they have sent the refund themselves. If the refund was cancelled meanwhile,
    /// the case will lack that money. `is_meant` then takes the application's revision, and says
    /// whether the clerk has confirmed this.
    pub async fn mark_repaid(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        key: &RefundId,
        value_date: Option<Date>,
        is_meant: impl Fn(i64) -> bool,
    ) -> Result<Application> {
        transfer::check_value_date(value_date, self.today())?;
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let application = locking::named(&transaction, id).await?;
        let refunds = refunds::of(&transaction, &application.id).await?;
        let refund = match refunds.into_iter().find(|it| it.key == *key) {
            Some(refund) if refund.state == RefundState::Owed => refund,
            Some(refund) if may_have_been_sent(&transaction, &refund).await? => {
                application.refuse_if_erased()?;
                if !is_meant(application.revision) {
                    return refuse(phrase!("refusal.refund-dropped"));
                }
                refund
            }
            _ => return refuse(phrase!("refusal.no-such-refund")),
        };
        let note = Note { by: Some(clerk), words: "", value_date };
        money::move_refund(&transaction, &refund, RefundState::Repaid, note, now).await?;
        let case = match refund.state {
            RefundState::Owed => application.case.clone(),
            _ => money::cover_loss(&transaction, &application, SENT_ANYWAY, now).await?,
        };
        let change = Change::Repaid { amount_minor: refund.amount_minor };
        let application =
            self.cases.advance(&transaction, application, case, clerk, change).await?;
        transaction.commit().await?;
        Ok(application)
    }
}

async fn may_have_been_sent(transaction: &Transaction, refund: &Refund) -> Result<bool> {
    Ok(refund.may_have_been_sent(&payments::existing(transaction, &refund.payment).await?))
}

async fn warnings(
    reader: &Reader,
    application: &Application,
    transfer: &Transfer<'_>,
    of_the_line: &[Payment],
) -> Result<Vec<TransferWarning>> {
    let mut warnings =
        Vec::from_iter(transfer.is_stale(application).then_some(TransferWarning::Changed));
    if transfer.confirmation == ConfirmationPolicy::Confirmed && warnings.is_empty() {
        return Ok(warnings);
    }
    for other in of_the_line {
        let reference = applications::existing(reader, &other.application_id).await?.reference;
        warnings.push(TransferWarning::Shared {
            reference,
            amount: other.currency.of(other.amount_minor),
        });
    }
    let lacking =
        money::missing(reader, application).await? + money::overpaid(reader, application).await?;
    let (case, wanted) = (&application.case, transfer::wanted(&application.case, lacking));
    if transfer.asks_about_the_amount(case, wanted) {
        let payments = payments::of(reader, &application.id).await?;
        warnings.extend(transfer.warnings_about_the_amount(case, wanted, &payments));
    }
    Ok(warnings)
}
