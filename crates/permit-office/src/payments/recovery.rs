//! After a restore, copies from Stripe's books what ours have lost. Until that is done, no payment
//! starts, no refund is ordered and nothing lapses.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction, Work, sql};
use permit_rules::Cents;

use super::{
    Payment, PaymentState, Provider, Settling, balance,
    discrepancies::{Discrepancy, Kind},
    ledger::Note,
    stripe::{Charge, Ledger, Repayment},
};
use crate::{
    Office,
    applications::Application,
    history::{Change, Consent},
    principals::Principal,
    restores,
};

/// The subject and the lane of its one job.
pub(super) const JOB: &str = "recovery";
/// The `method` of a payment that only the provider remembered.
const RECOVERED: &str = "recovered";
const CAUSE: &str = "restore";

pub async fn schedule(transaction: &Transaction, now: Timestamp) -> Result<()> {
    Settling::QUEUE.add(transaction, JOB, JOB, now).await
}

impl Office {
    /// Says whether it is done. Safe to repeat.
    pub(super) async fn recover(&self) -> Result<bool> {
        let Some(since) = restores::unsettled_since(&self.database).await? else { return Ok(true) };
        let Some(ledger) = self.ledger_since(since).await? else {
            tracing::error!(%since, "the restored office takes no payment until Stripe has answered");
            return Ok(false);
        };
        let transaction = self.database.write().await?;
        for charge in &ledger.charges {
            self.recover_charge(&transaction, charge, &ledger).await?;
        }
        // Any change since the restore may have called for a refund, and none was ordered.
        let changed = sql("SELECT DISTINCT application_id FROM history WHERE at >= $1")
            .bind(since)
            .all(&transaction, |row| row.get::<String>("application_id"));
        let mut to_balance = BTreeSet::from_iter(changed.await?);
        for repayment in &ledger.repayments {
            to_balance.extend(recover_refund(&transaction, repayment, self.clock.now()).await?);
        }
        restores::unmark(&transaction, since).await?;
        for id in &to_balance {
            self.balance_restored(&transaction, &Application::existing(&transaction, id).await?)
                .await?;
        }
        transaction.commit().await?;
        tracing::info!(%since, "the restored office has settled its payments");
        Ok(true)
    }

    /// `None` if Stripe cannot say. The sandbox's books were restored with ours.
    async fn ledger_since(&self, since: Timestamp) -> Result<Option<Ledger>> {
        let Some(stripe) = &self.providers.stripe else { return Ok(Some(Ledger::default())) };
        let followed: Vec<String> =
            sql("SELECT checkout_id FROM payments WHERE state = 'unresolved' AND checkout_id IS NOT NULL")
                .all(&self.database, |row| row.get("checkout_id"))
                .await?;
        Ok(stripe.ledger_since(since, &followed).await)
    }

    async fn recover_charge(
        &self,
        transaction: &Transaction,
        charge: &Charge,
        ledger: &Ledger,
    ) -> Result<()> {
        if Payment::find(transaction, &charge.key).await?.is_none() {
            let Some(application) = Application::find(transaction, &charge.application_id).await?
            else {
                return note_stray(transaction, charge, ledger).await;
            };
            self.recover_attempt(transaction, application, charge).await?;
        }
        if !charge.is_taken {
            return Ok(());
        }
        let newly_taken = sql("UPDATE payments SET state = 'succeeded', charge_id = $1
             WHERE idempotency_key = $2 AND state <> 'succeeded' RETURNING *")
        .bind(&charge.id)
        .bind(&charge.key);
        if let Some(payment) = newly_taken.optional(transaction, Payment::read).await? {
            self.book(
                transaction,
                &payment,
                &Principal::provider(Provider::Stripe),
                Note::default(),
            )
            .await?;
        }
        Ok(())
    }

    async fn recover_attempt(
        &self,
        transaction: &Transaction,
        application: Application,
        charge: &Charge,
    ) -> Result<()> {
        // An earlier one must have ended for this one to start.
        sql("UPDATE payments SET state = 'cancelled' WHERE application_id = $1 AND state = 'unresolved'")
            .bind(&application.id)
            .run(transaction)
            .await?;
        sql("INSERT INTO payments (idempotency_key, application_id, attempt, bill_version, amount_minor, currency,
                 provider, method, charge_id, state, created_at, pretend)
             VALUES ($1, $2, (SELECT COUNT(*) + 1 FROM payments WHERE application_id = $2), $3, $4, $5, $6, $7, $8, $9, $10, $11)")
            .bind(&charge.key)
            .bind(&application.id)
            .bind(charge.bill_version)
            .bind(charge.amount.0)
            .bind(charge.currency.code())
            .bind(Provider::Stripe.to_string())
            .bind(RECOVERED)
            .bind(&charge.id)
            .bind(PaymentState::Unresolved.to_string())
            .bind(charge.created_at)
            .bind(self.settings.payments.is_pretend_at(Provider::Stripe))
            .run(transaction)
            .await?;
        Settling::QUEUE.add(transaction, "payments", &charge.key, self.clock.now()).await?;

        // No attempt starts without the citizen's yes to that very bill.
        if let Ok(case) = application.case.consent(charge.bill_version) {
            let (bill_version, amount_minor) = (charge.bill_version, case.due());
            let change = Change::FeesAgreed { bill_version, amount_minor, how: Consent::Recovered };
            self.advance(transaction, application, case, &Principal::office(), change).await?;
        }
        Ok(())
    }

    async fn balance_restored(
        &self,
        transaction: &Transaction,
        application: &Application,
    ) -> Result<()> {
        let missing = application.case.paid() - balance::held(transaction, application).await?;
        if missing > Cents::ZERO {
            let kind = Kind::UnexplainedRefund;
            Discrepancy::of(application, &application.id, kind, CAUSE, missing)
                .note(transaction)
                .await?;
        }
        self.balance(transaction, &application.case, application).await
    }
}

async fn note_stray(transaction: &Transaction, charge: &Charge, ledger: &Ledger) -> Result<()> {
    let repaid = ledger.repayments.iter().filter(|it| it.charge_id == charge.id);
    let discrepancy = Discrepancy {
        id: charge.id.clone(),
        kind: Kind::UnknownApplication,
        cause: CAUSE.into(),
        application_id: None,
        about: charge.purpose.clone(),
        amount_minor: charge.amount - repaid.map(|it| it.amount).sum(),
        currency: charge.currency,
    };
    if discrepancy.amount_minor == Cents::ZERO {
        return Ok(());
    }
    discrepancy.note(transaction).await
}

/// Gives the application's id, if the refund was missing. Its job finds how far it has got, and books it.
async fn recover_refund(
    transaction: &Transaction,
    repayment: &Repayment,
    now: Timestamp,
) -> Result<Option<String>> {
    let recovered = sql("INSERT INTO refunds (idempotency_key, payment, application_id, amount_minor, state, created_at)
         SELECT $1, idempotency_key, application_id, $2, 'unresolved', $3 FROM payments WHERE charge_id = $4
         ON CONFLICT DO NOTHING RETURNING application_id")
        .bind(&repayment.key)
        .bind(repayment.amount.0)
        .bind(repayment.created_at)
        .bind(&repayment.charge_id)
        .optional(transaction, |row| row.get::<String>("application_id"))
        .await?;
    if recovered.is_some() {
        Settling::QUEUE.add(transaction, "refunds", &repayment.key, now).await?;
    }
    Ok(recovered)
}
