//! The list of money that does not add up.

use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::Cents;

use crate::model::{
    discrepancy::{Discrepancy, DiscrepancyId},
    ids::ApplicationId,
};

/// Adds it, or updates its kind, amount and cause.
pub async fn put(transaction: &Transaction, discrepancy: &Discrepancy) -> Result<()> {
    sql("INSERT INTO discrepancies (id, kind, about, amount_minor, currency, cause, application_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE SET kind = $2, amount_minor = $4, cause = $6")
        .bind(&discrepancy.id)
        .bind(discrepancy.kind)
        .bind(&discrepancy.about)
        .bind(discrepancy.amount_minor.0)
        .bind(discrepancy.currency.code())
        .bind(&discrepancy.cause)
        .bind(&discrepancy.application_id)
        .execute(transaction)
        .await
}

pub async fn all(reader: &Reader) -> Result<Vec<Discrepancy>> {
    sql("SELECT * FROM discrepancies ORDER BY kind, about, id").all(reader).await
}

pub async fn of(reader: &Reader, application: &ApplicationId) -> Result<Vec<Discrepancy>> {
    sql("SELECT * FROM discrepancies WHERE application_id = $1 ORDER BY kind, id")
        .bind(application)
        .all(reader)
        .await
}

pub async fn find(reader: &Reader, id: &DiscrepancyId) -> Result<Option<Discrepancy>> {
    sql("SELECT * FROM discrepancies WHERE id = $1").bind(id).optional(reader).await
}

pub async fn set_amount(
    transaction: &Transaction,
    id: &DiscrepancyId,
    amount: Cents,
) -> Result<()> {
    sql("UPDATE discrepancies SET amount_minor = $1 WHERE id = $2")
        .bind(amount.0)
        .bind(id)
        .execute(transaction)
        .await
}

pub async fn remove(transaction: &Transaction, id: &DiscrepancyId) -> Result<()> {
    sql("DELETE FROM discrepancies WHERE id = $1").bind(id).execute(transaction).await
}
