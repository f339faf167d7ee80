//! What the office does when it finds that its database is a restored backup.

use std::path::Path;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, DatabaseUrl, Result};

use crate::{
    model::settling::SettlingJob,
    store::{
        counters::{LEAST_REVISION, NUMBERS, POSITIONS},
        restores::{self, Step},
        settling,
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

/// The time of the backup that has just been put in place, and up to `most` of the steps since
/// then that the database which it `replaced` can still tell of.
pub async fn lost_steps(
    restored: &DatabaseUrl,
    replaced: Option<&Path>,
    most: u32,
) -> Result<(Option<Timestamp>, Vec<Step>)> {
    let database = Database::attach(restored).await?;
    let since = restores::unsettled_since(&database).await;
    database.close().await;
    let (since, mut steps) = (since?, Vec::new());
    // It may be damaged, which is why it was replaced.
    if let Some((since, file)) = since.zip(replaced)
        && let Ok(database) = Database::attach(&DatabaseUrl::Sqlite(file.to_owned())).await
    {
        steps = restores::steps_since(&database, since, most).await.unwrap_or_default();
        database.close().await;
    }
    Ok((since, steps))
}
