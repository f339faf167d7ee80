//! Puts a stored refund to its provider, and records what comes of it.

use jiff::SignedDuration;
use lasthop_db::{Result, Transaction};

use super::{
    discrepancies::{self, Discrepancy, Kind},
    ledger::Note,
    outside,
    providers::RefundAnswer,
    refunds::{Refund, RefundState},
};
use crate::{Office, applications::Application, history::Change, principals::Principal};

/// An outage that is shorter needs nobody.
const STUCK_AFTER: SignedDuration = SignedDuration::from_hours(1);

impl Office {
    /// Also for one that had succeeded, since a bank can send a refund back. Says whether it is settled.
    pub(super) async fn send_refund(&self, key: &str) -> Result<bool> {
        let is_open =
            |it: &Refund| matches!(it.state, RefundState::Unresolved | RefundState::Succeeded);
        let Some(refund) = Refund::find(&self.database, key).await?.filter(is_open) else {
            return Ok(true);
        };
        let payment = refund.payment(&self.database).await?;
        let has_left = outside::has_left(&self.database, &payment).await?;
        let answer = self.providers.refund(&refund, &payment, has_left).await?;

        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let Some(refund) = Refund::find(&transaction, key).await?.filter(is_open) else {
            return transaction.commit().await.map(|()| true);
        };
        let is_settled = !matches!(
            answer,
            RefundAnswer::UnderWay | RefundAnswer::Stuck(_) | RefundAnswer::Unknown
        );
        let is_new = refund.state == RefundState::Unresolved;
        let stuck = async |cause| {
            let application = Application::existing(&transaction, &payment.application_id).await?;
            Discrepancy::of(&application, key, Kind::RefundStuck, cause, refund.amount_minor)
                .note(&transaction)
                .await
        };
        match answer {
            RefundAnswer::Sent if is_new => {
                self.move_refund(&transaction, &refund, RefundState::Succeeded, Note::default())
                    .await?;
            }
            RefundAnswer::UnderWay => discrepancies::remove(&transaction, key).await?,
            RefundAnswer::Stuck(cause) if is_new => stuck(cause).await?,
            RefundAnswer::Unknown if is_new && now > refund.created_at + STUCK_AFTER => {
                stuck("no_answer").await?
            }
            // Nobody is to send real money in its place.
            RefundAnswer::Failed if payment.pretend => {
                self.move_refund(&transaction, &refund, RefundState::Settled, Note::default())
                    .await?;
                let application =
                    Application::existing(&transaction, &payment.application_id).await?;
                self.allocate(&transaction, &application.case, &application).await?;
            }
            RefundAnswer::Failed => self.leave_to_a_clerk(&transaction, &refund).await?,
            RefundAnswer::Refused(cause) => {
                self.hold_refund(&transaction, &refund, &cause).await?;
                outside::follow(&transaction, &payment, now).await?;
            }
            _ => {}
        }
        transaction.commit().await.map(|()| is_settled)
    }

    async fn leave_to_a_clerk(&self, transaction: &Transaction, refund: &Refund) -> Result<()> {
        tracing::warn!(refund = refund.key, "a refund has come back, so a clerk must send it");
        self.move_refund(transaction, refund, RefundState::Owed, Note::default()).await?;
        let payment = refund.payment(transaction).await?;
        let application = Application::existing(transaction, &payment.application_id).await?;
        let (case, provider) = (application.case.clone(), Principal::provider(payment.provider));
        let change = Change::RefundFailed { amount_minor: refund.amount_minor };
        self.advance(transaction, application, case, &provider, change).await.map(drop)
    }

    pub(super) async fn hold_refund(
        &self,
        transaction: &Transaction,
        refund: &Refund,
        cause: &str,
    ) -> Result<()> {
        self.move_refund(transaction, refund, RefundState::Held, Note::default()).await?;
        let payment = refund.payment(transaction).await?;
        let application = Application::existing(transaction, &payment.application_id).await?;
        Discrepancy::of(&application, &refund.key, Kind::RefundHeld, cause, refund.amount_minor)
            .note(transaction)
            .await
    }
}
