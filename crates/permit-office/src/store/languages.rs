//! The `citizen_languages` table.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::principal::Citizen;

pub async fn of(reader: &Reader, citizen: &str) -> Result<Option<String>> {
    let query = sql("SELECT language FROM citizen_languages WHERE citizen = $1");
    query.keyed().bind(citizen).optional(reader).await
}

pub async fn set(transaction: &Transaction, citizen: &Citizen, language: &str) -> Result<()> {
    sql("INSERT INTO citizen_languages (citizen, language) VALUES ($1, $2)
         ON CONFLICT (citizen) DO UPDATE SET language = $2")
    .bind(citizen.name())
    .bind(language)
    .execute(transaction)
    .await
}

/// For a name that has just lost an application. It passes over a row that is in use, since its
/// caller holds the numbering, for which that row's holder may be waiting.
pub async fn remove_if_unused(transaction: &Transaction, citizen: &str) -> Result<()> {
    sql("DELETE FROM citizen_languages
         WHERE citizen = $1 AND NOT EXISTS (SELECT 1 FROM applications WHERE citizen = $1)")
    .on_postgres(
        "DELETE FROM citizen_languages WHERE citizen = (
         SELECT citizen FROM citizen_languages WHERE citizen = $1 FOR UPDATE SKIP LOCKED
     ) AND NOT EXISTS (SELECT 1 FROM applications WHERE citizen = $1)",
    )
    .bind(citizen)
    .execute(transaction)
    .await
}
