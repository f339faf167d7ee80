//! Refunds. Change them through `cases::money`, so that each change is booked.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use permit_rules::{Cents, Currency};

use crate::model::{
    ids::{ApplicationId, RefundId},
    payment::Payment,
    refund::{Refund, RefundState},
    split::Split,
};

/// A refund that a clerk has yet to send, with its application's id and reference.
#[derive(FromRow)]
pub struct OwedRefund {
    pub id: ApplicationId,
    pub reference: String,
    #[row(from = i64)]
    pub amount_minor: Cents,
    #[row(parse)]
    pub currency: Currency,
}

pub async fn add_unresolved(
    transaction: &Transaction,
    key: &RefundId,
    payment: &Payment,
    amount: Cents,
    split: Split,
    now: Timestamp,
) -> Result<Refund> {
    sql("INSERT INTO refunds (idempotency_key, payment, application_id, amount_minor, fees_minor,
                 deposit_minor, state, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, 'unresolved', $7) RETURNING *")
    .bind(key)
    .bind(&payment.key)
    .bind(&payment.application_id)
    .bind(amount.0)
    .bind(split.fees)
    .bind(split.deposit)
    .bind(now)
    .one(transaction)
    .await
}

pub async fn find(reader: &Reader, key: &RefundId) -> Result<Option<Refund>> {
    sql("SELECT * FROM refunds WHERE idempotency_key = $1").bind(key).optional(reader).await
}

/// The oldest come first. One step refunds the latest payment first, so that breaks a tie.
pub async fn of(reader: &Reader, application: &ApplicationId) -> Result<Vec<Refund>> {
    sql("SELECT refunds.* FROM refunds JOIN payments ON payments.idempotency_key = refunds.payment
         WHERE refunds.application_id = $1
         ORDER BY refunds.created_at, payments.attempt DESC, refunds.idempotency_key")
    .bind(application)
    .all(reader)
    .await
}

/// The oldest come first.
pub async fn owed(reader: &Reader) -> Result<Vec<OwedRefund>> {
    sql("SELECT id, reference, refunds.amount_minor, currency FROM refunds
         JOIN applications ON id = refunds.application_id JOIN payments ON payments.idempotency_key = payment
         WHERE refunds.state = 'owed' ORDER BY refunds.created_at, payments.attempt DESC LIMIT 100")
        .all(reader)
        .await
}

pub async fn set_state(
    transaction: &Transaction,
    key: &RefundId,
    state: RefundState,
) -> Result<()> {
    sql("UPDATE refunds SET state = $1 WHERE idempotency_key = $2")
        .bind(state)
        .bind(key)
        .execute(transaction)
        .await
}
