//! Moves the stored ends of waits after the clock was set back, a range of rows in each transaction.
//! How far that has got is a row, so any node goes on with it, and none moves a wait twice.
//! A wait that begins meanwhile may be moved too, and then only ends early.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    error::Result,
    rows::{Json, sql},
    transactions::Transaction,
};

const ROWS_PER_COMMIT: u32 = 2000;

/// The waits in one table. See [`waits!`](crate::waits).
pub struct Waits {
    /// Gives the last of the `$3` keys that follow the key `($1, $2)`.
    pub last_key: &'static str,
    /// Moves what ends after `$1` back by `$2`, from after the key `($3, $4)` up to `($5, $6)`.
    pub shift: &'static str,
}

/// `waits!("contacts", "id" as "TEXT", "not_before = not_before - $2", "not_before > $1")`, in which
/// `$1` is the new time and `$2` the step back in milliseconds. The key must have an index.
#[macro_export]
macro_rules! waits {
    ($table:literal, $key:literal as $type:literal, $set:literal, $condition:literal) => {
        $crate::Waits {
            last_key: concat!(
                "SELECT '', CAST(key AS TEXT) AS last FROM (SELECT ",
                $key,
                " AS key FROM ",
                $table,
                " WHERE ",
                $key,
                " > CAST($2 AS ",
                $type,
                ") ORDER BY 1 LIMIT $3) AS keys ORDER BY key DESC LIMIT 1"
            ),
            shift: concat!(
                "UPDATE ",
                $table,
                " SET ",
                $set,
                " WHERE (",
                $condition,
                ") AND ",
                $key,
                " > CAST($4 AS ",
                $type,
                ") AND ",
                $key,
                " <= CAST($6 AS ",
                $type,
                ")"
            ),
        }
    };
}

impl Waits {
    /// List it after the waits that jobs look at. A job for a fixed date comes early, finds its date,
    /// and waits again.
    pub const JOBS: Self = Self {
        last_key: "SELECT * FROM (SELECT queue, subject FROM jobs WHERE (queue, subject) > ($1, $2)
                 ORDER BY queue, subject LIMIT $3) AS keys ORDER BY queue DESC, subject DESC LIMIT 1",
        shift: "UPDATE jobs SET due_at = due_at - $2 WHERE due_at > $1 AND lease IS NULL
                 AND (queue, subject) > ($3, $4) AND (queue, subject) <= ($5, $6)",
    };
}

#[derive(Serialize, Deserialize)]
pub(super) struct Move {
    to: Timestamp,
    milliseconds: i64,
    /// Its place in the service's list.
    table: usize,
    /// `None` at the start of the table.
    after: Option<(String, String)>,
}

impl Move {
    pub fn back(from: Timestamp, to: Timestamp) -> Self {
        let milliseconds = from.as_millisecond() - to.as_millisecond();
        tracing::warn!(
            seconds = milliseconds / 1000,
            "the clock was set back: moving what waits with it"
        );
        Self { to, milliseconds, table: 0, after: None }
    }

    pub async fn unfinished(transaction: &Transaction) -> Result<Option<Self>> {
        let stored = sql("SELECT ballast FROM upkeep WHERE name = 'move'");
        Ok(stored.optional(transaction).await?.map(|Json(unfinished)| unfinished))
    }

    /// Moves one range, and stores how far it got.
    pub async fn advance(mut self, transaction: &Transaction, tables: &[Waits]) -> Result<()> {
        let Some(Waits { last_key, shift }) = tables.get(self.table) else {
            return sql("DELETE FROM upkeep WHERE name = 'move'").execute(transaction).await;
        };
        // No key of ours comes before it, as a number or as text.
        let after = self.after.take().unwrap_or((String::new(), "0".into()));
        let last_key = sql(last_key).bind(&after.0).bind(&after.1).bind(ROWS_PER_COMMIT);
        self.after = last_key.optional(transaction).await?;
        if let Some(last) = &self.after {
            let shift = sql(shift).bind(self.to).bind(self.milliseconds);
            shift
                .bind(after.0)
                .bind(after.1)
                .bind(&last.0)
                .bind(&last.1)
                .execute(transaction)
                .await?;
        } else {
            self.table += 1;
        }
        sql("INSERT INTO upkeep (name, value, ballast) VALUES ('move', 0, $1)
             ON CONFLICT (name) DO UPDATE SET ballast = $1")
        .bind_json(&self)
        .execute(transaction)
        .await
    }
}
