//! Money that goes back, each time to the payment that brought it. A refund is stored with its key
//! in the transaction that causes it, and sent afterwards.

use jiff::Timestamp;
use lasthop_db::{Reader, Row, Transaction, Work, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Cents, Currency};
use serde::Serialize;

use super::{Payment, PaymentState, Provider, Settling, discrepancies};
use crate::{
    Office,
    applications::Application,
    error::{Result, refuse},
    history::Change,
    principals::Principal,
    restores,
};

pub(super) const PREFIX: &str = "refund";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RefundState {
    Unresolved,
    Succeeded,
    /// No provider can send it, so a clerk must.
    Owed,
    Repaid,
}

#[derive(Serialize)]
pub struct Refund {
    #[serde(rename = "id")]
    pub key: String,
    payment: String,
    pub amount_minor: Cents,
    pub state: RefundState,
    pub created_at: Timestamp,
}

impl Refund {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            key: row.get("idempotency_key")?,
            payment: row.get("payment")?,
            amount_minor: Cents(row.get("amount_minor")?),
            state: row.parse("state")?,
            created_at: row.get("created_at")?,
        })
    }
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Refund>> {
    sql("SELECT * FROM refunds WHERE application_id = $1 ORDER BY created_at, idempotency_key")
        .bind(&application.id)
        .all(reader, Refund::read)
        .await
}

/// Each one's application by id and reference, and its amount in words. The oldest come first.
pub async fn owed(reader: &Reader) -> lasthop_db::Result<Vec<(String, String, String)>> {
    sql("SELECT id, reference, refunds.amount_minor, currency FROM refunds
         JOIN applications ON id = refunds.application_id JOIN payments ON payments.idempotency_key = payment
         WHERE refunds.state = 'owed' ORDER BY refunds.created_at LIMIT 100")
    .all(reader, |row| {
        let amount = row.parse::<Currency>("currency")?.show(Cents(row.get("amount_minor")?));
        Ok((row.get("id")?, row.get("reference")?, amount))
    })
    .await
}

/// What has been taken for it, less what is refunded.
pub(super) async fn held(reader: &Reader, application: &Application) -> lasthop_db::Result<Cents> {
    let payments = super::of(reader, application).await?;
    let taken = payments.iter().filter(|it| it.state == PaymentState::Succeeded);
    let taken: Cents = taken.map(|it| it.amount_minor).sum();
    let refunded: Cents = of(reader, application).await?.iter().map(|it| it.amount_minor).sum();
    Ok(taken - refunded)
}

impl Office {
    /// Down to what the case has paid, so a step that is repeated after a restore refunds nothing
    /// twice. From the latest payments first.
    pub(crate) async fn give_back(
        &self,
        transaction: &Transaction,
        application: &Application,
    ) -> lasthop_db::Result<()> {
        let held = held(transaction, application).await?;
        if held < application.case.paid() {
            return Ok(());
        }
        discrepancies::remove(transaction, &application.id).await?;
        let mut amount = held - application.case.paid();
        let earlier = of(transaction, application).await?;
        let payments = super::of(transaction, application).await?;
        for payment in payments.iter().rev().filter(|it| it.state == PaymentState::Succeeded) {
            let gone =
                earlier.iter().filter(|it| it.payment == payment.key).map(|it| it.amount_minor);
            let share = amount.min(payment.amount_minor - gone.sum());
            self.order_refund(transaction, payment, share).await?;
            amount = amount - share;
        }
        Ok(())
    }

    pub(super) async fn order_refund(
        &self,
        transaction: &Transaction,
        payment: &Payment,
        amount: Cents,
    ) -> lasthop_db::Result<()> {
        // After a restore it may have been sent already. The recovery orders what has not.
        if amount == Cents::ZERO || restores::unsettled_since(transaction).await?.is_some() {
            return Ok(());
        }
        let (key, now) = (random_id(PREFIX), self.clock.now());
        let state = if payment.provider == Provider::Transfer {
            RefundState::Owed
        } else {
            RefundState::Unresolved
        };
        sql("INSERT INTO refunds (idempotency_key, payment, application_id, amount_minor, state, created_at)
             VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(&key)
        .bind(&payment.key)
        .bind(&payment.application_id)
        .bind(amount.0)
        .bind(state.to_string())
        .bind(now)
        .run(transaction)
        .await?;
        Settling::QUEUE.add(transaction, "refunds", &key, now).await
    }

    /// Also for one that had succeeded, since a bank can send a refund back. Says whether it is settled.
    pub(super) async fn send_refund(&self, key: &str) -> lasthop_db::Result<bool> {
        let open = sql(
            "SELECT * FROM refunds WHERE idempotency_key = $1 AND state IN ('unresolved', 'succeeded')",
        );
        let Some(refund) = open.bind(key).optional(&self.database, Refund::read).await? else {
            return Ok(true);
        };
        let payment = Payment::find(&self.database, &refund.payment).await?;
        let state = self.providers.refund(&refund, &payment.expect("it is a foreign key")).await?;
        if state == RefundState::Unresolved {
            return Ok(false);
        }
        if state == RefundState::Owed {
            tracing::warn!(refund = key, "the provider cannot send a refund, so a clerk must");
        }
        let transaction = self.database.write().await?;
        sql("UPDATE refunds SET state = $1 WHERE idempotency_key = $2 AND state IN ('unresolved', 'succeeded')")
            .bind(state.to_string())
            .bind(key)
            .run(&transaction)
            .await?;
        transaction.commit().await.map(|()| true)
    }

    /// A clerk's word that they have sent it themselves.
    pub(crate) async fn mark_repaid(
        &self,
        clerk: &Principal,
        id: &str,
        key: &str,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        let marked = sql("UPDATE refunds SET state = 'repaid'
             WHERE idempotency_key = $1 AND application_id = $2 AND state = 'owed' RETURNING *");
        let Some(refund) =
            marked.bind(key).bind(&application.id).optional(&transaction, Refund::read).await?
        else {
            return refuse("This application has no such refund that is still owed.");
        };
        let (case, change) =
            (application.case.clone(), Change::Repaid { amount_minor: refund.amount_minor });
        let application = self.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
