//! Attempts to pay, and bank transfers.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::Cents;

use crate::model::{
    application::Application,
    ids::{ApplicationId, PaymentId},
    payment::{Payment, PaymentState, Provider},
    principal::Citizen,
};

pub struct NewPayment<'a> {
    pub key: PaymentId,
    pub application: &'a Application,
    pub amount: Cents,
    pub provider: Provider,
    pub method: &'a str,
    pub state: PaymentState,
    pub pretend: bool,
}

pub async fn add(
    transaction: &Transaction,
    new: NewPayment<'_>,
    now: Timestamp,
) -> Result<Payment> {
    sql("INSERT INTO payments
                 (idempotency_key, application_id, attempt, bill_version, amount_minor, provider, method, state, created_at, currency, pretend)
             VALUES ($1, $2, (SELECT COUNT(*) + 1 FROM payments WHERE application_id = $2), $3, $4, $5, $6, $7, $8, $9, $10)
             RETURNING *")
        .bind(&new.key)
        .bind(&new.application.id)
        .bind(new.application.case.bill_version())
        .bind(new.amount.0)
        .bind(new.provider)
        .bind(new.method)
        .bind(new.state)
        .bind(now)
        .bind(new.application.case.currency().code())
        .bind(new.pretend)
        .one(transaction)
        .await
}

pub async fn find(reader: &Reader, key: &PaymentId) -> Result<Option<Payment>> {
    sql("SELECT * FROM payments WHERE idempotency_key = $1").bind(key).optional(reader).await
}

/// For a key that a row refers to.
pub async fn existing(reader: &Reader, key: &PaymentId) -> Result<Payment> {
    Ok(find(reader, key).await?.expect("no payment is ever deleted"))
}

/// The oldest come first.
pub async fn of(reader: &Reader, application: &ApplicationId) -> Result<Vec<Payment>> {
    sql("SELECT * FROM payments WHERE application_id = $1 ORDER BY attempt")
        .bind(application)
        .all(reader)
        .await
}

pub async fn unresolved(reader: &Reader, application: &ApplicationId) -> Result<Option<Payment>> {
    sql("SELECT * FROM payments WHERE application_id = $1 AND state = 'unresolved'")
        .bind(application)
        .optional(reader)
        .await
}

pub async fn with_charge(reader: &Reader, charge_id: &str) -> Result<Option<Payment>> {
    sql("SELECT * FROM payments WHERE charge_id = $1").bind(charge_id).optional(reader).await
}

/// The transfers that one line of the bank statement has paid.
pub async fn of_statement_line(reader: &Reader, statement_key: &str) -> Result<Vec<Payment>> {
    sql("SELECT * FROM payments WHERE statement_key = $1 AND state = 'succeeded' ORDER BY created_at").bind(statement_key).all(reader).await
}

pub async fn failures_since(reader: &Reader, citizen: &Citizen, since: Timestamp) -> Result<u32> {
    sql("SELECT COUNT(*) AS attempts FROM payments JOIN applications ON id = application_id
             WHERE citizen = $1 AND payments.state IN ('declined', 'cancelled') AND created_at > $2")
        .bind(citizen.name())
        .bind(since)
        .one(reader)
        .await
}

/// Stores what a provider's answer can change.
pub async fn update(transaction: &Transaction, payment: &Payment) -> Result<()> {
    sql("UPDATE payments SET state = $1, checkout_id = $2, charge_id = $3, unclear = $4 WHERE idempotency_key = $5")
        .bind(payment.state)
        .bind(&payment.checkout_id)
        .bind(&payment.charge_id)
        .bind(payment.is_unclear)
        .bind(&payment.key)
        .execute(transaction)
        .await
}

/// Keeps a charge id that is stored already.
pub async fn fill_in_charge(
    transaction: &Transaction,
    key: &PaymentId,
    charge_id: Option<&str>,
) -> Result<()> {
    sql("UPDATE payments SET charge_id = $1 WHERE idempotency_key = $2 AND charge_id IS NULL")
        .bind(charge_id)
        .bind(key)
        .execute(transaction)
        .await
}

pub async fn set_statement_key(
    transaction: &Transaction,
    key: &PaymentId,
    statement_key: &str,
) -> Result<()> {
    sql("UPDATE payments SET statement_key = $1 WHERE idempotency_key = $2")
        .bind(statement_key)
        .bind(key)
        .execute(transaction)
        .await
}

pub async fn mark_reversed(transaction: &Transaction, key: &PaymentId) -> Result<()> {
    sql("UPDATE payments SET state = 'reversed' WHERE idempotency_key = $1")
        .bind(key)
        .execute(transaction)
        .await
}
