//! The `slips` table. Only the hash of a slip's code is stored.

use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::PaperCode;

use crate::model::ids::ApplicationId;

/// It replaces the application's earlier slip.
pub async fn put(transaction: &Transaction, id: &ApplicationId, code: &PaperCode) -> Result<()> {
    sql("INSERT INTO slips (application_id, hash) VALUES ($1, $2) ON CONFLICT (application_id) DO UPDATE SET hash = $2")
        .bind(id)
        .bind(code.hash())
        .execute(transaction)
        .await
}

pub async fn application_of(reader: &Reader, code: &PaperCode) -> Result<Option<ApplicationId>> {
    sql("SELECT application_id FROM slips WHERE hash = $1").bind(code.hash()).optional(reader).await
}
