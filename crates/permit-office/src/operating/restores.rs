//! What the office does when it finds that its database is a restored backup.

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Result};

use crate::{
    model::settling::SettlingJob,
    store::{
        counters::{LEAST_REVISION, NUMBERS, POSITIONS},
        restores, settling,
    },
};

/// For a database that was put back by other means than `permit-office restore`.
pub async fn mark_restored(
    database: &Database,
    backed_up_at: Timestamp,
    clock: &Clock,
) -> Result<()> {
    let transaction = database.write().await?;
    restores::mark(&transaction, backed_up_at).await?;
    transaction.commit().await?;
    skip_lost_numbers(database, clock).await
}

/// If the database is marked, raises its counters above all that may have been lost, and queues the
/// recovery of its payments. The new values come from the time, so they also pass those that an
/// earlier restore of the same backup handed out.
pub async fn skip_lost_numbers(database: &Database, clock: &Clock) -> Result<()> {
    let marks = restores::marks(database).await?;
    if marks.is_empty() {
        return Ok(());
    }
    let (transaction, now) = (database.write().await?, clock.now());
    POSITIONS.raise_to(&transaction, now.as_microsecond()).await?;
    LEAST_REVISION.raise_to(&transaction, now.as_millisecond()).await?;
    for mark in marks {
        NUMBERS.raise_to(&transaction, mark.safe_number(now)).await?;
    }
    settling::schedule(&transaction, &SettlingJob::Recovery, now).await?;
    transaction.commit().await
}
