//! A restored office has forgotten things that others remember: cursors, revisions, references and
//! money. Its database bears a mark until it has caught up with the payment provider.

use jiff::Timestamp;
use lasthop_db::{Backups, Reader, Result, Transaction, sql};

use crate::{
    Office,
    applications::{LEAST_REVISION, NUMBERS},
    events::POSITIONS,
    office::MIGRATIONS,
    payments::recovery,
};

/// People read references, so they skip only more than any office hands out.
const NUMBERS_SKIPPED: i64 = 1000;
const SECONDS_PER_FURTHER_NUMBER: i64 = 10;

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

/// The time of the backup, until the payments since then are settled.
pub async fn unsettled_since(reader: &Reader) -> Result<Option<Timestamp>> {
    let earliest = sql("SELECT MIN(backed_up_at) AS since FROM restores");
    earliest.one(reader, |row| row.optional("since")).await
}

pub async fn unmark(transaction: &Transaction, settled_since: Timestamp) -> Result<()> {
    let removal = sql("DELETE FROM restores WHERE backed_up_at >= $1");
    removal.bind(settled_since).run(transaction).await.map(drop)
}

impl Office {
    pub(crate) async fn mark_restored(&self, backed_up_at: Timestamp) -> Result<()> {
        let transaction = self.database.write().await?;
        sql(MARK).bind(backed_up_at).run(&transaction).await?;
        transaction.commit().await?;
        self.skip_what_was_lost().await
    }

    /// The new numbers come from the time, so they also pass those that an earlier restore of the
    /// same backup handed out.
    pub(crate) async fn skip_what_was_lost(&self) -> Result<()> {
        let marks: Vec<(Timestamp, i64)> = sql("SELECT * FROM restores")
            .all(&self.database, |row| Ok((row.get("backed_up_at")?, row.get("last_number")?)))
            .await?;
        if marks.is_empty() {
            return Ok(());
        }
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        POSITIONS.raise_to(&transaction, now.as_microsecond()).await?;
        LEAST_REVISION.raise_to(&transaction, now.as_millisecond()).await?;
        for (backed_up_at, last_number) in marks {
            let lost_seconds = now.duration_since(backed_up_at).as_secs().max(0);
            let skipped = NUMBERS_SKIPPED + lost_seconds / SECONDS_PER_FURTHER_NUMBER;
            NUMBERS.raise_to(&transaction, last_number + skipped).await?;
        }
        recovery::schedule(&transaction, now).await?;
        transaction.commit().await
    }
}
