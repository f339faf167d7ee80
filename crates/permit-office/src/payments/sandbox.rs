//! A payment provider that moves no money. Like a real one, it keeps books of its own, in
//! transactions of its own, and replays a key's first result.

use std::sync::Arc;

use lasthop_db::{Database, Result, sql};

use super::{
    Payment,
    providers::{Answer, RefundAnswer},
    refunds::Refund,
};

const OK: &str = "sandbox_ok";
const DECLINED: &str = "sandbox_declined";
/// Takes the money, and loses the first reply.
const TIMEOUT: &str = "sandbox_timeout";

pub struct Sandbox(pub Arc<Database>);

impl Sandbox {
    pub fn fault_of(method: &str) -> Option<&'static str> {
        let advice = "This office takes sandbox payments only. Use the method_token sandbox_ok, sandbox_declined or sandbox_timeout.";
        (![OK, DECLINED, TIMEOUT].contains(&method)).then_some(advice)
    }

    pub async fn charge(&self, payment: &Payment) -> Result<Answer> {
        let transaction = self.0.write().await?;
        let new_charges = sql(
            "INSERT INTO sandbox_charges (idempotency_key, amount_minor, taken) VALUES ($1, $2, $3)
             ON CONFLICT (idempotency_key) DO NOTHING",
        )
        .bind(&payment.key)
        .bind(payment.amount_minor.0)
        .bind(payment.method != DECLINED)
        .run(&transaction)
        .await?;
        transaction.commit().await?;

        if new_charges == 1 && payment.method == TIMEOUT {
            return Ok(Answer::Unknown);
        }
        self.look_up(payment).await
    }

    pub async fn look_up(&self, payment: &Payment) -> Result<Answer> {
        let taken = sql("SELECT taken FROM sandbox_charges WHERE idempotency_key = $1")
            .bind(&payment.key)
            .optional(&self.0, |row| row.get("taken"))
            .await?;
        Ok(match taken {
            Some(true) => Answer::Taken { charge_id: format!("sandbox_{}", payment.key) },
            Some(false) => Answer::Declined,
            None => Answer::NeverHeardOf,
        })
    }

    pub async fn refund(&self, refund: &Refund, payment: &Payment) -> Result<RefundAnswer> {
        let transaction = self.0.write().await?;
        sql("INSERT INTO sandbox_refunds (idempotency_key, charge, amount_minor) VALUES ($1, $2, $3)
             ON CONFLICT (idempotency_key) DO NOTHING")
        .bind(&refund.key)
        .bind(&payment.key)
        .bind(refund.amount_minor.0)
        .run(&transaction)
        .await?;
        transaction.commit().await.map(|()| RefundAnswer::Sent)
    }
}
