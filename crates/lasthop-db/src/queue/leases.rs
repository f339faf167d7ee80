//! Claiming a job moves its due time to the end of a lease, so a crashed worker's jobs simply fall
//! due again.
//!
//! Nodes' clocks may differ, so on PostgreSQL the database's clock sets the end of a lease, and
//! must agree that it has come. A claim and a renewal skip locked rows, and so wait for nobody.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use super::{
    job::{Job, Next, Pick},
    jobs::Queue,
};
use crate::{
    error::Result,
    rows::{Query, sql},
    time::Clock,
    transactions::Transaction,
};

pub const LEASE: SignedDuration = SignedDuration::from_secs(10);
const LEASE_MILLIS: i64 = LEASE.as_millis() as i64;
/// So that finding the youngest job never reads a whole backlog.
const YOUNGEST_AMONG: u32 = 1000;

/// What to do about a row that another transaction has locked.
#[derive(Clone, Copy)]
pub(super) enum IfLocked {
    Wait,
    Skip,
}

macro_rules! database_time {
    () => {
        "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)"
    };
}

/// `$before` and `$after` go around the lane's due jobs. A lease that seems to have far more than
/// its length to run is from before the database's clock was set back, and does not count.
macro_rules! claim {
    ($before:literal, $order:literal, $after:literal) => {
        sql(concat!(
            "UPDATE jobs SET lease = $1, due_at = $2, again = 0 WHERE queue = $3 AND subject IN (",
            $before,
            " FROM jobs WHERE queue = $3 AND lane = $4 AND due_at <= $5 ",
            $order,
            $after,
            ") RETURNING subject, failures"
        ))
        .on_postgres(concat!(
            "UPDATE jobs SET lease = $1, again = 0, due_at = ",
            database_time!(),
            " + $7 + $8 WHERE queue = $3 AND subject = ANY(ARRAY(",
            $before,
            " FROM jobs WHERE queue = $3 AND lane = $4 AND due_at <= $5 AND (lease IS NULL OR due_at - ",
            database_time!(),
            " - $7 NOT BETWEEN 1 AND 2 * $8) ",
            $order,
            " FOR UPDATE SKIP LOCKED",
            $after,
            ")) RETURNING subject, failures"
        ))
    };
}

/// The rows of the jobs whose subjects are `$1` and whose leases are `$2`, in the queue `$3`.
macro_rules! still_leased {
    () => {
        " FROM jobs WHERE queue = $3 AND subject = ANY($1)
             AND (subject, lease) IN (SELECT * FROM unnest($1, $2))"
    };
}

impl Queue {
    pub async fn claim(
        self,
        transaction: &Transaction,
        lane: &str,
        pick: Pick,
        clock: &Clock,
        now: Timestamp,
    ) -> Result<Vec<Job>> {
        let lease = fastrand::i64(..);
        let (query, limit) = match pick {
            Pick::Oldest(count) => {
                (claim!("SELECT subject", "ORDER BY due_at LIMIT $6", ""), count)
            }
            Pick::Youngest => (
                claim!(
                    "SELECT subject FROM (SELECT subject, failures, due_at",
                    "ORDER BY due_at DESC LIMIT $6",
                    ") AS latest WHERE failures < 3 ORDER BY failures, due_at DESC LIMIT 1"
                ),
                YOUNGEST_AMONG,
            ),
        };
        let query = query.bind(lease).bind(now + LEASE).bind(self.0).bind(lane).bind(now);
        let query = query.bind(limit).bind(offset(clock)).bind(LEASE_MILLIS);
        let job = |(subject, failures)| Job { subject, failures, lane_is_down: false, lease };
        Ok(query.all(transaction).await?.into_iter().map(job).collect())
    }

    /// Locks the jobs' rows, and says for each whether it has the row and the lease is still its own.
    pub(super) async fn fence(
        self,
        transaction: &Transaction,
        jobs: &[&Job],
        if_locked: IfLocked,
    ) -> Result<Vec<bool>> {
        let locking = match if_locked {
            IfLocked::Wait => concat!(
                "SELECT subject, lease",
                still_leased!(),
                r#" ORDER BY subject COLLATE "C" FOR UPDATE"#
            ),
            IfLocked::Skip => {
                concat!("SELECT subject, lease", still_leased!(), " FOR UPDATE SKIP LOCKED")
            }
        };
        let query =
            sql("SELECT subject, lease FROM jobs WHERE subject = $1 AND lease = $2 AND queue = $3");
        let held: Vec<(String, i64)> =
            self.bind(query.on_postgres(locking), jobs).all(transaction).await?;
        let held: HashSet<_> = held.iter().map(|(subject, lease)| (subject, *lease)).collect();
        Ok(jobs.iter().map(|job| held.contains(&(&job.subject, job.lease))).collect())
    }

    /// It passes over a lease that is now another worker's.
    pub(super) async fn renew(
        self,
        transaction: &Transaction,
        jobs: &[Job],
        clock: &Clock,
        now: Timestamp,
    ) -> Result<()> {
        let query =
            sql("UPDATE jobs SET due_at = $4 WHERE subject = $1 AND lease = $2 AND queue = $3")
                .on_postgres(concat!(
                    "UPDATE jobs SET due_at = ",
                    database_time!(),
                    " + $5 WHERE queue = $3 AND subject = ANY(ARRAY(SELECT subject",
                    still_leased!(),
                    " FOR UPDATE SKIP LOCKED))"
                ));
        let query = self.bind(query, &Vec::from_iter(jobs)).bind(now + LEASE);
        query.bind(offset(clock) + LEASE_MILLIS).execute(transaction).await
    }

    /// Ends the leases, but for those that are now another worker's. Fence a batch of several first.
    pub async fn release(
        self,
        transaction: &Transaction,
        ends: &[(&Job, Next)],
        now: Timestamp,
    ) -> Result<()> {
        let done = Vec::from_iter(ends.iter().filter(|end| end.1 == Next::Done).map(|end| end.0));
        let removal =
            sql("DELETE FROM jobs WHERE subject = $1 AND lease = $2 AND queue = $3 AND again = 0")
                .on_postgres(concat!("DELETE", still_leased!(), " AND again = 0"));
        let all_are_gone = self.bind(removal, &done).run(transaction).await? == done.len() as u64;

        let (mut kept, mut due_times, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for &(job, next) in ends {
            let (due_at, failed) = match next {
                Next::Done if all_are_gone => continue,
                Next::Done | Next::Continue => (now, 0),
                Next::Retry(at) => (at, job.failures.saturating_add(1)),
                Next::Wait(at) => (at, job.failures),
            };
            kept.push(job);
            due_times.push(due_at);
            failures.push(failed);
        }
        let update = sql("UPDATE jobs SET lease = NULL, again = 0,
                 due_at = CASE WHEN again = 1 THEN $6 ELSE $4 END,
                 failures = CASE WHEN again = 1 THEN 0 ELSE $5 END
             WHERE subject = $1 AND lease = $2 AND queue = $3")
        .on_postgres(
            "UPDATE jobs SET lease = NULL, again = 0,
                 due_at = CASE WHEN again = 1 THEN $6 ELSE new.due_at END,
                 failures = CASE WHEN again = 1 THEN 0 ELSE new.failures END
             FROM unnest($1, $2, $4, $5) AS new (subject, lease, due_at, failures)
             WHERE jobs.subject = new.subject AND jobs.lease = new.lease AND queue = $3",
        );
        let update = self.bind(update, &kept).bind_each(due_times).bind_each(failures);
        update.bind(now).execute(transaction).await
    }

    fn bind(self, query: Query, jobs: &[&Job]) -> Query {
        let query = query.bind_each(jobs.iter().map(|job| &job.subject));
        query.bind_each(jobs.iter().map(|job| job.lease)).bind(self.0)
    }
}

/// How far a test has moved the clock, in milliseconds. The database's is taken to have moved too.
fn offset(clock: &Clock) -> i64 {
    clock.now().duration_since(Timestamp::now()).as_millis() as i64
}
