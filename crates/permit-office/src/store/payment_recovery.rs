//! Copies into a restored database the payments and refunds that only Stripe remembers.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use permit_providers::{Charge, Repayment};

use crate::model::{
    ids::ApplicationId,
    payment::{Payment, PaymentState, Provider},
};

/// The `method` of a payment that only the provider remembered.
const RECOVERED: &str = "recovered";

/// The ids of the Checkout pages of unresolved attempts.
pub async fn open_checkouts(reader: &Reader) -> Result<Vec<String>> {
    sql("SELECT checkout_id FROM payments WHERE state = 'unresolved' AND checkout_id IS NOT NULL")
        .all(reader)
        .await
}

pub async fn changed_since(reader: &Reader, since: Timestamp) -> Result<Vec<ApplicationId>> {
    sql("SELECT DISTINCT application_id FROM history WHERE at >= $1").bind(since).all(reader).await
}

pub async fn cancel_unresolved(
    transaction: &Transaction,
    application: &ApplicationId,
) -> Result<()> {
    sql("UPDATE payments SET state = 'cancelled' WHERE application_id = $1 AND state = 'unresolved'").bind(application).execute(transaction).await
}

pub async fn add_attempt(
    transaction: &Transaction,
    application: &ApplicationId,
    charge: &Charge,
    pretend: bool,
) -> Result<()> {
    sql("INSERT INTO payments (idempotency_key, application_id, attempt, bill_version, amount_minor, currency,
                 provider, method, charge_id, state, created_at, pretend)
             VALUES ($1, $2, (SELECT COUNT(*) + 1 FROM payments WHERE application_id = $2), $3, $4, $5, $6, $7, $8, $9, $10, $11)")
        .bind(&charge.key)
        .bind(application)
        .bind(charge.bill_version)
        .bind(charge.amount.0)
        .bind(charge.currency.code())
        .bind(Provider::Stripe)
        .bind(RECOVERED)
        .bind(&charge.id)
        .bind(PaymentState::Unresolved)
        .bind(charge.created_at)
        .bind(pretend)
        .execute(transaction)
        .await
}

/// Gives the payment, unless it had succeeded already.
pub async fn mark_taken(transaction: &Transaction, charge: &Charge) -> Result<Option<Payment>> {
    sql("UPDATE payments SET state = 'succeeded', charge_id = $1
             WHERE idempotency_key = $2 AND state <> 'succeeded' RETURNING *")
    .bind(&charge.id)
    .bind(&charge.key)
    .optional(transaction)
    .await
}

/// Says whether the refund was missing and its payment is known.
pub async fn add_refund(transaction: &Transaction, repayment: &Repayment) -> Result<bool> {
    sql("INSERT INTO refunds (idempotency_key, payment, application_id, amount_minor, state, created_at)
         SELECT $1, idempotency_key, application_id, $2, 'unresolved', $3 FROM payments WHERE charge_id = $4
         ON CONFLICT DO NOTHING")
        .bind(&repayment.key)
        .bind(repayment.amount.0)
        .bind(repayment.created_at)
        .bind(&repayment.charge_id)
        .run(transaction)
        .await
        .map(|added| added > 0)
}
