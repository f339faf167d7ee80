//! Money from the sandbox or a Stripe test key. Each payment keeps its own mark, since the config moves on.

use lasthop_db::{Result, sql};
use lasthop_serve::public_url::PublicUrl;
use permit_rules::Cents;

use super::{
    Payment, PaymentState, PaymentsConfig, Provider, balance,
    discrepancies::{Discrepancy, Kind},
    ledger::Note,
    outside,
    refunds::RefundState,
    transfers,
};
use crate::{Office, applications::Application};

impl PaymentsConfig {
    pub(super) fn is_pretend_at(&self, provider: Provider) -> bool {
        match provider {
            Provider::Sandbox => true,
            Provider::Stripe => self.stripe.as_ref().is_some_and(|it| it.has_a_test_key()),
            Provider::Transfer => false,
        }
    }

    /// Whether a payment made now moves no money.
    pub fn is_pretend(&self) -> bool {
        self.is_pretend_at(self.provider)
    }

    /// What is wrong with it on a public address.
    pub fn pretend_in_public(&self) -> Option<&'static str> {
        self.is_pretend().then_some(match self.provider {
            Provider::Sandbox => "the sandbox is on a public address, so anyone can pay with no money",
            _ => "payments.stripe.secret_key is a test key on a public address, so anyone can pay with no money",
        })
    }

    pub fn refusal_to_serve(&self, public_url: &PublicUrl) -> Option<&'static str> {
        self.pretend_in_public().filter(|_| !self.trial && !public_url.is_loopback())
    }
}

impl Office {
    /// Whether no real money moves for it. In a live office, what is still due is always real.
    pub(crate) async fn is_pretend(&self, application: &Application) -> Result<bool> {
        let case = &application.case;
        if self.settings.payments.is_pretend() || case.due() > Cents::ZERO {
            return Ok(self.settings.payments.is_pretend());
        }
        let mut payments = super::of(&self.database, application).await?;
        payments.retain(|it| it.state == PaymentState::Succeeded);
        Ok(!payments.is_empty() && payments.iter().all(|it| it.pretend))
    }

    /// Completes the payments that an earlier version stored, with what only the config can tell.
    pub(crate) async fn classify_payments(&self) -> Result<()> {
        let unclassified = || sql("SELECT * FROM payments WHERE pretend IS NULL LIMIT 500");
        while unclassified().exists(&self.database).await? {
            let transaction = self.database.write().await?;
            for payment in unclassified().all(&transaction, Payment::read).await? {
                let is_a_line =
                    payment.provider == Provider::Transfer && payment.method != payment.key;
                sql("UPDATE payments SET pretend = $1, statement_key = $2 WHERE idempotency_key = $3")
                    .bind(self.settings.payments.is_pretend_at(payment.provider))
                    .bind(is_a_line.then(|| transfers::key_of(&payment.method)))
                    .bind(&payment.key)
                    .run(&transaction)
                    .await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// When the service starts: no clerk is to pay out pretend money, or money that a dispute has
    /// taken or that is due, and pretend money that holds a place in a live office is listed.
    pub(crate) async fn review_payments(&self) -> Result<()> {
        self.classify_payments().await?;
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let owed_from = sql("SELECT * FROM payments WHERE provider <> 'transfer'
             AND idempotency_key IN (SELECT payment FROM refunds WHERE state = 'owed')");
        for payment in owed_from.all(&transaction, Payment::read).await? {
            if !payment.pretend {
                outside::follow(&transaction, &payment, now).await?;
                continue;
            }
            let application = Application::existing(&transaction, &payment.application_id).await?;
            let owed = balance::owed(&transaction, &application).await?;
            for refund in owed.iter().filter(|it| it.payment == payment.key) {
                self.move_refund(&transaction, refund, RefundState::Succeeded, Note::default())
                    .await?;
            }
        }
        self.offset_stored_cases(&transaction).await?;
        self.separate_pretend_lines(&transaction).await?;
        if self.settings.payments.is_pretend() {
            return transaction.commit().await;
        }
        let unsettled = sql("SELECT p.* FROM payments p JOIN applications a ON a.id = p.application_id
             WHERE pretend = 1 AND p.state = 'succeeded' AND (finished = 0 OR closed_at > $1) AND NOT EXISTS (
                 SELECT 1 FROM ledger WHERE ledger.application_id = a.id AND kind = 'settlement' AND subject = idempotency_key)");
        for payment in unsettled.bind(now).all(&transaction, Payment::read).await? {
            let application = Application::existing(&transaction, &payment.application_id).await?;
            if application.case.status().holds_the_place() {
                let (kind, cause) = (Kind::PretendPayment, payment.provider.to_string());
                Discrepancy::of(&application, &payment.key, kind, &cause, payment.amount_minor)
                    .note(&transaction)
                    .await?;
            }
        }
        transaction.commit().await
    }
}
