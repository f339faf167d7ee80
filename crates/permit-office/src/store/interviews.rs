//! The `interviews` table. A citizen has at most one.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};

use crate::model::{interview::Answers, principal::Citizen};

pub async fn of(reader: &Reader, citizen: &Citizen) -> Result<Option<Answers>> {
    let query = sql("SELECT answers FROM interviews WHERE citizen = $1").bind(citizen.name());
    Ok(query.optional(reader).await?.map(|Json(answers)| answers))
}

pub async fn put(
    transaction: &Transaction,
    citizen: &Citizen,
    answers: &Answers,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO interviews (citizen, answers, answered_at) VALUES ($1, $2, $3)
         ON CONFLICT (citizen) DO UPDATE SET answers = $2, answered_at = $3")
    .bind(citizen.name())
    .bind_json(answers)
    .bind(now)
    .execute(transaction)
    .await
}

pub async fn remove(transaction: &Transaction, citizen: &Citizen) -> Result<()> {
    sql("DELETE FROM interviews WHERE citizen = $1").bind(citizen.name()).execute(transaction).await
}
