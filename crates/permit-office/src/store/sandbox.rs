//! The sandbox provider's own books.

use lasthop_db::{Reader, Result, Transaction, sql};
use permit_providers::{Attempt, RefundOrder};

/// Says whether the key is new.
pub async fn add_charge(
    transaction: &Transaction,
    attempt: Attempt<'_>,
    is_taken: bool,
) -> Result<bool> {
    let added = sql(
        "INSERT INTO sandbox_charges (idempotency_key, amount_minor, taken) VALUES ($1, $2, $3)
             ON CONFLICT (idempotency_key) DO NOTHING",
    )
    .bind(attempt.key)
    .bind(attempt.amount.0)
    .bind(is_taken)
    .run(transaction)
    .await?;
    Ok(added == 1)
}

/// `None` if the sandbox has never seen the attempt.
pub async fn is_taken(reader: &Reader, attempt: Attempt<'_>) -> Result<Option<bool>> {
    sql("SELECT taken FROM sandbox_charges WHERE idempotency_key = $1")
        .bind(attempt.key)
        .optional(reader)
        .await
}

pub async fn add_refund(transaction: &Transaction, order: RefundOrder<'_>) -> Result<()> {
    sql("INSERT INTO sandbox_refunds (idempotency_key, charge, amount_minor) VALUES ($1, $2, $3)
             ON CONFLICT (idempotency_key) DO NOTHING")
    .bind(order.key)
    .bind(order.payment.key)
    .bind(order.amount.0)
    .execute(transaction)
    .await
}
