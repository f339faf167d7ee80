//! The `restores` table, which marks the database as a restored backup.

use jiff::Timestamp;
use lasthop_db::{Backups, FromRow, Reader, Result, Transaction, sql};

use super::locks::{NUMBERING, WHOLE};
use crate::{
    model::{history::Entry, principal::Principal, restore::RestoreMark},
    store::migrations::MIGRATIONS,
};

const MARK: &str = "INSERT INTO restores (backed_up_at, last_number)
    SELECT $1, value FROM counters WHERE name = 'applications' ON CONFLICT DO NOTHING";
/// A copy that was made some other way is at least as new as its last change.
const MARK_UNLESS_MARKED: &str = "INSERT INTO restores (backed_up_at, last_number)
    SELECT COALESCE((SELECT MAX(at) FROM history), $1), value FROM counters
    WHERE name = 'applications' AND NOT EXISTS (SELECT backed_up_at FROM restores)";

/// The copy itself is marked, so it is safe however it is put back.
pub const BACKUPS: Backups = Backups {
    program: "permit-office",
    migrations: MIGRATIONS,
    own_table: "applications",
    on_backup: &[MARK],
    on_restore: &[MARK_UNLESS_MARKED],
};

pub async fn mark(transaction: &Transaction, backed_up_at: Timestamp) -> Result<()> {
    sql(MARK).bind(backed_up_at).execute(transaction).await
}

pub async fn marks(reader: &Reader) -> Result<Vec<RestoreMark>> {
    sql("SELECT * FROM restores").all(reader).await
}

/// The time of the backup, until the payments since then are settled.
pub async fn unsettled_since(reader: &Reader) -> Result<Option<Timestamp>> {
    let earliest = sql("SELECT MIN(backed_up_at) AS since FROM restores");
    earliest.one(reader).await
}

/// Whether the database is marked, and so stays until the transaction ends.
pub async fn is_marked(transaction: &Transaction) -> Result<bool> {
    NUMBERING.take(transaction, WHOLE).await?;
    Ok(unsettled_since(transaction).await?.is_some())
}

pub async fn unmark(transaction: &Transaction, settled_since: Timestamp) -> Result<()> {
    NUMBERING.take(transaction, WHOLE).await?;
    let removal = sql("DELETE FROM restores WHERE backed_up_at >= $1");
    removal.bind(settled_since).execute(transaction).await
}

/// A step of an application, with its reference.
#[derive(FromRow)]
pub struct Step {
    pub reference: String,
    #[row(flatten)]
    pub entry: Entry,
}

/// Of the database that a restore has replaced: what people did after the backup, the oldest first.
pub async fn steps_since(
    replaced: &Reader,
    backed_up_at: Timestamp,
    most: u32,
) -> Result<Vec<Step>> {
    sql("SELECT reference, history.* FROM history JOIN applications ON id = application_id
         WHERE at >= $1 AND actor <> $2 ORDER BY at, number, history.revision LIMIT $3")
    .bind(backed_up_at)
    .bind(Principal::office().to_string())
    .bind(most)
    .all(replaced)
    .await
}
