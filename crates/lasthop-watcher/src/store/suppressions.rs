//! The `suppressions` table.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::AddressHash,
    suppression::{Suppressed, Suppression},
};

pub async fn find(reader: &Reader, address: &AddressHash) -> Result<Option<Suppressed>> {
    let query = sql("SELECT state, reason FROM suppressions WHERE identity = $1");
    query.bind(address).optional(reader).await
}

/// Only an unsubscribe replaces an earlier suppression: the person's wish outranks a relay's report.
pub async fn add(
    transaction: &Transaction,
    address: &AddressHash,
    suppression: Suppression,
    reason: &str,
) -> Result<()> {
    sql("INSERT INTO suppressions (identity, state, reason) VALUES ($1, $2, $3)
         ON CONFLICT (identity) DO UPDATE SET state = $2, reason = $3 WHERE $2 = 'unsubscribed'")
    .bind(address)
    .bind(suppression)
    .bind(reason)
    .execute(transaction)
    .await
}

/// Says whether the address was suppressed.
pub async fn remove(transaction: &Transaction, address: &AddressHash) -> Result<bool> {
    let delete = sql("DELETE FROM suppressions WHERE identity = $1");
    Ok(delete.bind(address).run(transaction).await? == 1)
}
