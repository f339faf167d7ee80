//! A payment provider that moves no money. Like a real one, it keeps books of its own, in
//! transactions of its own, and replays a key's first result.

use lasthop_db::{Database, Result, sql};

use super::{Payment, PaymentState};

const OK: &str = "sandbox_ok";
const DECLINED: &str = "sandbox_declined";
/// Takes the money, and loses the first reply.
const TIMEOUT: &str = "sandbox_timeout";

/// The refusal does not repeat the token: it might be a card number.
pub fn check_method(method: &str) -> Result<(), String> {
    if [OK, DECLINED, TIMEOUT].contains(&method) {
        return Ok(());
    }
    Err(format!(
        "This office takes sandbox payments only. Use the method_token {OK}, {DECLINED} or {TIMEOUT}."
    ))
}

pub async fn charge(database: &Database, payment: &Payment) -> Result<PaymentState> {
    let transaction = database.write().await?;
    let new_charges = sql(
        "INSERT INTO sandbox_charges (idempotency_key, amount_minor, taken) VALUES ($1, $2, $3)
         ON CONFLICT (idempotency_key) DO NOTHING",
    )
    .bind(&payment.idempotency_key)
    .bind(payment.amount_minor.0)
    .bind(payment.method != DECLINED)
    .run(&transaction)
    .await?;
    transaction.commit().await?;

    if new_charges == 1 && payment.method == TIMEOUT {
        return Ok(PaymentState::Unresolved);
    }
    look_up(database, payment).await
}

pub async fn look_up(database: &Database, payment: &Payment) -> Result<PaymentState> {
    let taken = sql("SELECT taken FROM sandbox_charges WHERE idempotency_key = $1")
        .bind(&payment.idempotency_key)
        .optional(database, |row| row.get("taken"))
        .await?;
    Ok(match taken {
        Some(true) => PaymentState::Succeeded,
        Some(false) => PaymentState::Declined,
        None => PaymentState::Unresolved,
    })
}
