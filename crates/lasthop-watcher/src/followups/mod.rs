//! What happens after a notice is planned, as time passes: holds, reminders, and the end of a watch.

pub mod endings;
pub mod holds;
pub mod reminders;

use jiff::Timestamp;
use lasthop_db::{Result, sql};

use crate::watcher::Watcher;

/// So that a backlog keeps nobody from the database for long.
const ROWS_PER_COMMIT: u32 = 100;

impl Watcher {
    pub async fn follow_up(&self, now: Timestamp) -> Result<()> {
        while self.send_reminders(now).await? > 0 {}
        while self.report_overdue(now).await? > 0 {}
        while self.mask_those_who_left(ROWS_PER_COMMIT).await? > 0 {}
        while self.end_watches(now).await? > 0 {}
        let mut has_erased = false;
        while self.review_people(now).await? > 0 {
            has_erased = true;
        }
        if has_erased { self.database.scrub().await } else { Ok(()) }
    }

    /// In an outage most deliveries are not even tried, so no attempt would find that a day is up.
    async fn report_overdue(&self, now: Timestamp) -> Result<usize> {
        let due = sql("SELECT id FROM notices WHERE overdue_at <= $1 LIMIT $2").bind(now);
        let due = due.bind(ROWS_PER_COMMIT).all(&self.database, |row| row.get("id")).await?;
        if !due.is_empty() {
            let transaction = self.database.write().await?;
            for &id in &due {
                let done = sql("UPDATE notices SET overdue_at = NULL WHERE id = $1");
                done.bind(id).run(&transaction).await?;
                self.settle(&transaction, id).await?;
            }
            transaction.commit().await?;
        }
        Ok(due.len())
    }
}
