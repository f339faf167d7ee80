//! Deletes the rows whose time is up, a batch at a time.
//!
//! A sweep passes over a row that is in use, and never waits for one, so it needs no lock.

use jiff::Timestamp;

use super::Database;
use crate::{error::Result, rows::sql};

const ROWS_PER_TRANSACTION: u32 = 500;

/// Its statement on SQLite, and on PostgreSQL.
pub struct Sweep(#[doc(hidden)] pub &'static str, #[doc(hidden)] pub &'static str);

/// `sweep!("sessions", "hash", "expires_at")` names the table, its key, and the column with the time.
#[macro_export]
macro_rules! sweep {
    ($table:literal, $key:literal, $time:literal) => {
        $crate::Sweep(
            concat!(
                "DELETE FROM ",
                $table,
                " WHERE ",
                $key,
                " IN (
                SELECT ",
                $key,
                " FROM ",
                $table,
                " WHERE ",
                $time,
                " <= $1 ORDER BY ",
                $time,
                " LIMIT $2)"
            ),
            concat!(
                "DELETE FROM ",
                $table,
                " WHERE ",
                $key,
                " = ANY(ARRAY(
                SELECT ",
                $key,
                " FROM ",
                $table,
                " WHERE ",
                $time,
                " <= $1 ORDER BY ",
                $time,
                " LIMIT $2 FOR UPDATE SKIP LOCKED))"
            ),
        )
    };
}

impl Sweep {
    /// Deletes the rows whose time is at or before `until`, and gives how many there were.
    pub async fn run(&self, database: &Database, until: Timestamp) -> Result<u64> {
        let mut total = 0;
        loop {
            let transaction = database.write().await?;
            let batch = sql(self.0).on_postgres(self.1).bind(until).bind(ROWS_PER_TRANSACTION);
            let deleted = batch.run(&transaction).await?;
            transaction.commit().await?;
            total += deleted;
            if deleted < ROWS_PER_TRANSACTION.into() {
                return Ok(total);
            }
        }
    }
}
