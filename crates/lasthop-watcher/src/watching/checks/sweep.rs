//! Finds the subscriptions that are due for a check.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result};

use crate::store::{checks, queues::CHECKS};

/// Bounds the load on a source, also when every subscription is due at once after a start.
const MOST_PER_SWEEP: u32 = 250;
/// A check is queued this much ahead of its time, so that it is neither late nor one of a burst.
const BETWEEN_SWEEPS: SignedDuration = SignedDuration::from_secs(1);

/// Queues the checks that are due, and one for each subscription not checked since this process
/// `started`. Also at sources that have left the config, since their people must hear of that.
pub async fn queue_due_checks(
    database: &Database,
    started: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let lanes = CHECKS.lanes(database).await?;
    // Adding to a backlog would only make new watches wait.
    let is_behind = |source: &str| {
        lanes.iter().any(|(lane, due_at)| lane == source && *due_at + BETWEEN_SWEEPS / 2 <= now)
    };
    for source in checks::followed_sources(database).await? {
        if is_behind(source.as_str()) {
            continue;
        }
        let due =
            checks::due(database, &source, now + BETWEEN_SWEEPS, started, MOST_PER_SWEEP).await?;
        if due.is_empty() {
            continue;
        }
        let transaction = database.write().await?;
        for (id, due_at) in due {
            checks::queue(&transaction, &source, &id, due_at.max(now)).await?;
        }
        transaction.commit().await?;
    }
    Ok(())
}
