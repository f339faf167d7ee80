//! Deletes the rows whose time is up, a batch at a time.
//!
//! A sweep passes over a row that is in use, and never waits for one, so it needs no lock.

use jiff::Timestamp;
use lasthop_db::{Database, Result, sql};

const ROWS_PER_TRANSACTION: u32 = 500;

/// Its statement on SQLite, and on PostgreSQL.
pub struct Sweep(&'static str, &'static str);

#[rustfmt::skip]
macro_rules! sweep {
    ($table:literal, $key:literal, $time:literal) => {
        Sweep(
            concat!("DELETE FROM ", $table, " WHERE ", $key, " IN (
                SELECT ", $key, " FROM ", $table, " WHERE ", $time, " <= $1 ORDER BY ", $time, " LIMIT $2)"),
            concat!("DELETE FROM ", $table, " WHERE ", $key, " = ANY(ARRAY(
                SELECT ", $key, " FROM ", $table, " WHERE ", $time, " <= $1 ORDER BY ", $time, " LIMIT $2 FOR UPDATE SKIP LOCKED))"),
        )
    };
}

pub const SESSIONS: Sweep = sweep!("sessions", "hash", "expires_at");
pub const REQUEST_STATES: Sweep = sweep!("answered", "question", "expires_at");
pub const TICKETS: Sweep = sweep!("tickets", "hash", "expires_at");
pub const DRAFTS: Sweep = sweep!("drafts", "citizen", "created_at");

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
