//! The `drafts` table. A citizen has at most one draft.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{draft::Draft, principal::Citizen};

pub async fn of(reader: &Reader, citizen: &Citizen) -> Result<Option<Draft>> {
    sql("SELECT * FROM drafts WHERE citizen = $1").bind(citizen.name()).optional(reader).await
}

pub async fn insert(
    transaction: &Transaction,
    citizen: &Citizen,
    draft: &Draft,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO drafts (citizen, permit_type, plan, statement, created_at) VALUES ($1, $2, $3, $4, $5)")
        .bind(citizen.name())
        .bind(&draft.permit_type)
        .bind_json(&draft.plan)
        .bind_json(&draft.statement)
        .bind(now)
        .execute(transaction)
        .await
}

pub async fn remove(transaction: &Transaction, citizen: &Citizen) -> Result<()> {
    sql("DELETE FROM drafts WHERE citizen = $1").bind(citizen.name()).execute(transaction).await
}
