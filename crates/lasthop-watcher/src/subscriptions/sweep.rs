//! Finds the subscriptions that are due for a check.

use jiff::Timestamp;
use lasthop_db::{Result, Work, sql};

use super::{Checks, queue_check};
use crate::watcher::Watcher;

/// Bounds the load on a source, also when every subscription is due at once after a start.
const MOST_PER_SWEEP: u32 = 250;

impl Watcher {
    /// Queues those whose refresh is due, and those not checked since this process `started`.
    pub async fn queue_due_checks(&self, started: Timestamp, now: Timestamp) -> Result<()> {
        let lanes = Checks::QUEUE.lanes(&self.database).await?;
        // Adding to a backlog would only make new watches wait.
        let is_behind =
            |source: &str| lanes.iter().any(|(lane, due_at)| lane == source && *due_at <= now);

        for source in
            self.sources.keys().map(|name| name.as_str()).filter(|source| !is_behind(source))
        {
            let due: Vec<String> = sql("SELECT id FROM (
                     SELECT id FROM subscriptions WHERE source = $1 AND refresh_at <= $2 ORDER BY refresh_at LIMIT $4
                 ) AS refreshes UNION SELECT id FROM (
                     SELECT id FROM subscriptions WHERE source = $1 AND checked_at <= $3 ORDER BY checked_at LIMIT $4
                 ) AS repairs")
                .bind(source)
                .bind(now)
                .bind(started)
                .bind(MOST_PER_SWEEP)
                .all(&self.database, |row| row.get("id"))
                .await?;
            if due.is_empty() {
                continue;
            }
            let transaction = self.database.write().await?;
            for id in due {
                queue_check(&transaction, source, &id, now).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }
}
