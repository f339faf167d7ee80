//! Numbers that rise in commit order. A PostgreSQL sequence would not, and a reader could then
//! pass over a row that commits late.

use lasthop_db::{Lock, Reader, Result, Transaction, sql};

use super::locks::{NUMBERING, REGISTER, WHOLE};

/// The number in an application's reference.
pub const NUMBERS: Counter = Counter("applications", NUMBERING);
/// Above every revision that a restore may have lost.
pub const LEAST_REVISION: Counter = Counter("least_revision", NUMBERING);
/// An event's position in the feed.
pub const POSITIONS: Counter = Counter("events", NUMBERING);
/// Rises with each change to any application, so that listeners can find what is new.
pub const CHANGES: Counter = Counter("changes", NUMBERING);
/// Rises with each change to the register, which tells other processes to read it again.
pub const IMPORTS: Counter = Counter("imports", REGISTER);

/// Its name, and the lock that a transaction holds from when it draws a number until it ends.
pub struct Counter(&'static str, Lock);

impl Counter {
    pub async fn next(&self, transaction: &Transaction) -> Result<i64> {
        self.1.take(transaction, WHOLE).await?;
        sql("UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value")
            .bind(self.0)
            .one(transaction)
            .await
    }

    pub async fn raise_to(&self, transaction: &Transaction, least: i64) -> Result<()> {
        self.1.take(transaction, WHOLE).await?;
        let raise = sql("UPDATE counters SET value = $1 WHERE name = $2 AND value < $1");
        raise.bind(least).bind(self.0).execute(transaction).await
    }

    pub async fn latest(&self, reader: &Reader) -> Result<i64> {
        sql("SELECT value FROM counters WHERE name = $1").bind(self.0).one(reader).await
    }
}
