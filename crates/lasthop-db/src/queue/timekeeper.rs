//! Keeps each wait as long as it was meant to be when the clock is set back.
//!
//! The clock itself is always believed, since signatures, tokens and deadlines need the real time.
//! It is the stored ends of waits that move with it. The database remembers the latest time that
//! it has seen, so this works across a restart, and nodes that share a clock move them once.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio_util::sync::CancellationToken;

use super::{
    leases::LEASE,
    waits::{Move, Waits},
};
use crate::{
    database::Database,
    error::Result,
    rows::sql,
    time::{Clock, was_set_back},
    transactions::Lock,
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// While nothing else is written, no wait begins, so the disk can mostly rest.
const NOTE_WHEN_IDLE: SignedDuration = SignedDuration::from_secs(30);

/// Nodes that see one step of the clock move the waits once.
const TIME: Lock = Lock::named(0, "time");

/// The time that this process noted last, and how many commits it had made by then.
type Noted = Option<(Timestamp, u64)>;

/// Runs until `shutdown`. `waits` are all of the service's, with [`Waits::JOBS`], in the order to move them.
pub async fn keep_time(
    database: &Database,
    clock: &Clock,
    waits: &[Waits],
    shutdown: CancellationToken,
) {
    let looking = async {
        let (mut noted, mut is_moving) = (None, false);
        loop {
            match note_time(database, clock, waits, &mut noted, is_moving).await {
                Ok(true) => {
                    is_moving = true;
                    continue;
                }
                Ok(false) => is_moving = false,
                Err(error) if is_moving => tracing::warn!(%error, "cannot move the waits"),
                Err(error) => tracing::debug!(%error, "cannot note the time"),
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    shutdown.run_until_cancelled(looking).await;
}

/// Says whether there are waits left to move.
async fn note_time(
    database: &Database,
    clock: &Clock,
    waits: &[Waits],
    noted: &mut Noted,
    is_moving: bool,
) -> Result<bool> {
    let is_idle = |(at, commits): (Timestamp, u64)| {
        commits == database.writer.commits() && (at..at + NOTE_WHEN_IDLE).contains(&clock.now())
    };
    if !is_moving && noted.is_some_and(is_idle) {
        return Ok(false);
    }
    let transaction = database.write().await?;
    TIME.take(&transaction, [""]).await?;
    if let Some(unfinished) = Move::unfinished(&transaction).await? {
        unfinished.advance(&transaction, waits).await?;
        return transaction.commit().await.map(|()| true);
    }
    let (now, commits) = (clock.now(), database.writer.commits() + 1);
    let stored = sql("SELECT value FROM upkeep WHERE name = 'time'");
    let mut latest = stored.optional(&transaction).await?.unwrap_or(now);
    // A node whose clock merely lags behind another's must not shorten the waits again and again.
    let is_set_back =
        was_set_back(latest, now) && noted.is_none_or(|(at, _)| was_set_back(at, now));
    if is_set_back {
        // A lease may have been renewed by the new time already, and must not end under its holder.
        let leases = sql("UPDATE jobs SET due_at = $1 WHERE due_at > $1 AND lease IS NOT NULL");
        leases.bind(now + LEASE).execute(&transaction).await?;
        Move::back(latest, now).advance(&transaction, waits).await?;
        latest = now;
    }
    sql("INSERT INTO upkeep (name, value) VALUES ('time', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1")
    .bind(latest.max(now))
    .execute(&transaction)
    .await?;
    transaction.commit().await?;
    *noted = Some((now, commits));
    Ok(is_set_back)
}
