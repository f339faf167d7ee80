//! Keeps each wait as long as it was meant to be when the clock is set back.
//!
//! The clock itself is always believed, since signatures, tokens and deadlines need the real time.
//! It is the stored ends of waits that move with it. The database remembers the latest time that
//! it has seen, so this works across a restart, and nodes that share a clock move them once.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio_util::sync::CancellationToken;

use super::leases::LEASE;
use crate::{
    database::Database,
    error::Result,
    rows::sql,
    time::{Clock, was_set_back},
    transactions::{Lock, Transaction},
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// While nothing else is written, no wait begins, so the disk can mostly rest.
const NOTE_WHEN_IDLE: SignedDuration = SignedDuration::from_secs(30);

/// Nodes that see one step of the clock move the waits once.
const TIME: Lock = Lock::named(0, "time");

/// The time that this process noted last, and how many commits it had made by then.
type Noted = Option<(Timestamp, u64)>;

/// Runs until `shutdown`. It moves the jobs, and runs `moves` for the service's own waits:
/// statements in which `$1` is the new time and `$2` the step back in milliseconds.
pub async fn keep_time(
    database: &Database,
    clock: &Clock,
    moves: &[&'static str],
    shutdown: CancellationToken,
) {
    let looking = async {
        let mut noted = None;
        loop {
            match note_time(database, clock, moves, noted).await {
                Ok(latest) => noted = latest,
                Err(error) => tracing::debug!(%error, "cannot note the time"),
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    shutdown.run_until_cancelled(looking).await;
}

async fn note_time(
    database: &Database,
    clock: &Clock,
    moves: &[&'static str],
    noted: Noted,
) -> Result<Noted> {
    let is_idle = |(at, commits): (Timestamp, u64)| {
        commits == database.writer.commits() && (at..at + NOTE_WHEN_IDLE).contains(&clock.now())
    };
    if noted.is_some_and(is_idle) {
        return Ok(noted);
    }
    let transaction = database.write().await?;
    TIME.take(&transaction, [""]).await?;
    let (now, commits) = (clock.now(), database.writer.commits() + 1);
    let stored = sql("SELECT value FROM upkeep WHERE name = 'time'");
    let mut latest = stored.optional(&transaction).await?.unwrap_or(now);
    // A node whose clock merely lags behind another's must not shorten the waits again and again.
    if was_set_back(latest, now) && noted.is_none_or(|(at, _)| was_set_back(at, now)) {
        move_waits(&transaction, moves, latest, now).await?;
        latest = now;
    }
    sql("INSERT INTO upkeep (name, value) VALUES ('time', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1")
    .bind(latest.max(now))
    .execute(&transaction)
    .await?;
    transaction.commit().await.map(|()| Some((now, commits)))
}

async fn move_waits(
    transaction: &Transaction,
    moves: &[&'static str],
    from: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let step = from.as_millisecond() - now.as_millisecond();
    tracing::warn!(seconds = step / 1000, "the clock was set back: moving what waits with it");
    // A job for a fixed date then comes early, finds its date, and waits again.
    let jobs = "UPDATE jobs SET due_at = due_at - $2 WHERE due_at > $1 AND lease IS NULL";
    for &statement in moves.iter().chain(&[jobs]) {
        sql(statement).bind(now).bind(step).execute(transaction).await?;
    }
    // A lease may have been renewed by the new time already, and must not end under its holder.
    let leases = sql("UPDATE jobs SET due_at = $1 WHERE due_at > $1 AND lease IS NOT NULL");
    leases.bind(now + LEASE).execute(transaction).await
}
