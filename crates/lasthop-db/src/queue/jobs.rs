//! A job is a row that says when to work on a subject next, and it exists only
//! while there is work. Claiming a job moves its due time to the end of the lease, so a crashed
//! worker's jobs simply fall due again.

use jiff::{SignedDuration, Timestamp};

use crate::{engines::Reader, error::Result, rows::sql, transactions::Transaction};

pub const LEASE: SignedDuration = SignedDuration::from_secs(10);
/// So that finding the youngest job never reads a whole backlog.
const YOUNGEST_AMONG: u32 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Queue(pub &'static str);

#[derive(Clone, Debug)]
pub struct Job {
    pub subject: String,
    /// Failed attempts since the subject was last added.
    pub failures: u32,
    /// Whether its lane is being probed, now that the attempt has ended.
    pub lane_is_down: bool,
    pub(crate) lease: i64,
}

/// Which of a lane's due jobs to claim.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Oldest(u32),
    /// Of those that have hardly failed yet, the one that has failed least and came last.
    Youngest,
}

impl Pick {
    pub(crate) fn at_most(self, most: u32) -> Option<Self> {
        match self {
            _ if most == 0 => None,
            Self::Oldest(count) => Some(Self::Oldest(count.min(most))),
            Self::Youngest => Some(self),
        }
    }
}

/// What becomes of a job after an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Done,
    /// The subject has more work: go on at once, with no failures counted.
    Continue,
    Retry(Timestamp),
    /// Try again then, without counting this attempt as a failure.
    Wait(Timestamp),
}

/// The jobs that are due and not begun.
pub struct Backlog {
    pub jobs: i64,
    pub oldest: Option<Timestamp>,
}

impl Queue {
    /// Makes `subject` due now. If it is being worked on, it runs once more after that attempt, so
    /// a subject never has two attempts in flight.
    pub async fn add(
        self,
        transaction: &Transaction,
        lane: &str,
        subject: &str,
        now: Timestamp,
    ) -> Result<()> {
        transaction.wake_workers(self.0);
        sql("INSERT INTO jobs (queue, subject, lane, due_at, failures, again) VALUES ($1, $2, $3, $4, 0, 0)
             ON CONFLICT (queue, subject) DO UPDATE SET
                 failures = 0,
                 again = CASE WHEN jobs.lease IS NULL THEN 0 ELSE 1 END,
                 due_at = CASE WHEN jobs.lease IS NULL AND $4 < jobs.due_at THEN $4 ELSE jobs.due_at END")
            .bind(self.0)
            .bind(subject)
            .bind(lane)
            .bind(now)
            .execute(transaction)
            .await
    }

    /// Each lane that has jobs, with its earliest due time. It hops along the index from lane to
    /// lane, so a long backlog costs nothing.
    pub async fn lanes(self, reader: &Reader) -> Result<Vec<(String, Timestamp)>> {
        sql("WITH RECURSIVE lanes (lane) AS (
                 SELECT MIN(lane) FROM jobs WHERE queue = $1
                 UNION ALL
                 SELECT (SELECT MIN(jobs.lane) FROM jobs WHERE queue = $1 AND jobs.lane > lanes.lane)
                 FROM lanes WHERE lanes.lane IS NOT NULL
             )
             SELECT lane, (SELECT MIN(due_at) FROM jobs WHERE queue = $1 AND jobs.lane = lanes.lane) AS due_at
             FROM lanes WHERE lane IS NOT NULL")
            .keyed()
            .bind(self.0)
            .all(reader)
            .await
    }

    pub async fn claim(
        self,
        transaction: &Transaction,
        lane: &str,
        pick: Pick,
        now: Timestamp,
    ) -> Result<Vec<Job>> {
        let lease = fastrand::i64(..);
        macro_rules! claim {
            ($which:literal) => {
                sql(concat!(
                    "UPDATE jobs SET lease = $1, due_at = $2, again = 0
                     WHERE queue = $3 AND subject IN (",
                    $which,
                    ") RETURNING subject, failures"
                ))
            };
        }
        let (query, limit) = match pick {
            Pick::Oldest(count) => (
                claim!("SELECT subject FROM jobs WHERE queue = $3 AND lane = $4 AND due_at <= $5
                        ORDER BY due_at LIMIT $6"),
                count,
            ),
            Pick::Youngest => (
                claim!("SELECT subject FROM (
                            SELECT subject, failures, due_at FROM jobs WHERE queue = $3 AND lane = $4 AND due_at <= $5
                            ORDER BY due_at DESC LIMIT $6
                        ) AS latest WHERE failures < 3 ORDER BY failures, due_at DESC LIMIT 1"),
                YOUNGEST_AMONG,
            ),
        };
        let claimed = query
            .bind(lease)
            .bind(now + LEASE)
            .bind(self.0)
            .bind(lane)
            .bind(now)
            .bind(limit)
            .all(transaction)
            .await?;
        let job = |(subject, failures)| Job { subject, failures, lane_is_down: false, lease };
        Ok(claimed.into_iter().map(job).collect())
    }

    /// Whether the lease is still this job's.
    pub async fn holds(self, transaction: &Transaction, job: &Job) -> Result<bool> {
        let query = sql("SELECT lease FROM jobs WHERE queue = $1 AND subject = $2 AND lease = $3");
        query.bind(self.0).bind(&job.subject).bind(job.lease).exists(transaction).await
    }

    /// It does nothing if the lease has passed to another worker.
    pub async fn renew(self, transaction: &Transaction, job: &Job, now: Timestamp) -> Result<()> {
        sql("UPDATE jobs SET due_at = $1 WHERE queue = $2 AND subject = $3 AND lease = $4")
            .bind(now + LEASE)
            .bind(self.0)
            .bind(&job.subject)
            .bind(job.lease)
            .execute(transaction)
            .await
    }

    /// Ends the lease. It does nothing if the lease has passed to another worker.
    pub async fn release(
        self,
        transaction: &Transaction,
        job: &Job,
        next: Next,
        now: Timestamp,
    ) -> Result<()> {
        let (due_at, failures) = match next {
            Next::Done if self.remove(transaction, job).await? => return Ok(()),
            Next::Done | Next::Continue => (now, 0),
            Next::Retry(at) => (at, job.failures.saturating_add(1)),
            Next::Wait(at) => (at, job.failures),
        };
        sql("UPDATE jobs SET lease = NULL, again = 0,
                 due_at = CASE WHEN again = 1 THEN $1 ELSE $2 END,
                 failures = CASE WHEN again = 1 THEN 0 ELSE $3 END
             WHERE queue = $4 AND subject = $5 AND lease = $6")
        .bind(now)
        .bind(due_at)
        .bind(failures)
        .bind(self.0)
        .bind(&job.subject)
        .bind(job.lease)
        .execute(transaction)
        .await
    }

    async fn remove(self, transaction: &Transaction, job: &Job) -> Result<bool> {
        let removed =
            sql("DELETE FROM jobs WHERE queue = $1 AND subject = $2 AND lease = $3 AND again = 0")
                .bind(self.0)
                .bind(&job.subject)
                .bind(job.lease)
                .run(transaction)
                .await?;
        Ok(removed == 1)
    }

    pub async fn backlog(self, reader: &Reader, now: Timestamp) -> Result<Backlog> {
        let query = sql("SELECT COUNT(*), MIN(due_at) FROM jobs WHERE queue = $1 AND due_at <= $2");
        let (jobs, oldest) = query.bind(self.0).bind(now).one(reader).await?;
        Ok(Backlog { jobs, oldest })
    }

    /// The subjects in `lane` that are being worked on.
    pub async fn in_flight(self, reader: &Reader, lane: &str) -> Result<Vec<String>> {
        sql("SELECT subject FROM jobs WHERE queue = $1 AND lane = $2 AND lease IS NOT NULL")
            .bind(self.0)
            .bind(lane)
            .all(reader)
            .await
    }
}
