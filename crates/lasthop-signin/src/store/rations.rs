//! The `rations` table.

use jiff::Timestamp;
use lasthop_db::{Result, Sweep, Transaction, sql, sweep};

pub const EXPIRED: Sweep = sweep!("rations", "name", "expires_at");

/// Counts one more, and gives the count. A count whose time is up begins anew, and lasts `until`.
pub async fn count(
    transaction: &Transaction,
    name: &str,
    until: Timestamp,
    now: Timestamp,
) -> Result<u32> {
    sql("INSERT INTO rations (name, used, expires_at) VALUES ($1, 1, $2)
         ON CONFLICT (name) DO UPDATE SET
             used = CASE WHEN rations.expires_at <= $3 THEN 1 ELSE rations.used + 1 END,
             expires_at = CASE WHEN rations.expires_at <= $3 THEN $2 ELSE rations.expires_at END
         RETURNING used")
    .bind(name)
    .bind(until)
    .bind(now)
    .one(transaction)
    .await
}
