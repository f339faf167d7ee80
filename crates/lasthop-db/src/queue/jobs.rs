//! A job is a row that says when to work on a subject next, and it exists only while there is work.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::job::NewJob;
use crate::{engines::Reader, error::Result, rows::sql, transactions::Transaction};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Queue(pub &'static str);

/// The jobs that are due and not begun.
pub struct Backlog {
    pub jobs: i64,
    pub oldest: Option<Timestamp>,
}

macro_rules! add_from {
    ($rows:literal) => {
        concat!(
            "INSERT INTO jobs (queue, subject, lane, due_at, failures, again) ",
            $rows,
            " ON CONFLICT (queue, subject) DO UPDATE SET
                 failures = 0,
                 again = CASE WHEN jobs.lease IS NULL THEN 0 ELSE 1 END,
                 due_at = CASE WHEN jobs.lease IS NULL AND excluded.due_at < jobs.due_at
                     THEN excluded.due_at ELSE jobs.due_at END"
        )
    };
}

impl Queue {
    pub async fn add(
        self,
        transaction: &Transaction,
        lane: &str,
        subject: &str,
        due_at: Timestamp,
    ) -> Result<()> {
        let job = NewJob { lane: lane.to_owned(), subject: subject.to_owned(), due_at };
        self.add_all(transaction, vec![job]).await
    }

    /// Makes each subject due by its time. If it is being worked on, it runs once more after that
    /// attempt, so a subject never has two attempts in flight.
    ///
    /// No wake-up is lost, because this, a claim and a release each lock the job's row until they
    /// commit. A claim that comes later sees all that was committed with the job. A release that
    /// comes later finds `again`, and keeps the job. After a release, this finds no lease or no row.
    pub async fn add_all(self, transaction: &Transaction, jobs: Vec<NewJob>) -> Result<()> {
        // One statement may change a row only once, and rows are locked in order.
        let mut earliest = BTreeMap::new();
        for job in &jobs {
            transaction.note_new_job(self.0, &job.lane, job.due_at);
            let kept = earliest.entry(&job.subject).or_insert(job);
            if job.due_at < kept.due_at {
                *kept = job;
            }
        }
        sql(add_from!("VALUES ($1, $2, $3, $4, 0, 0)"))
            .on_postgres(add_from!(
                "SELECT $1, new.*, 0, 0 FROM unnest($2, $3, $4) AS new (subject, lane, due_at)"
            ))
            .bind(self.0)
            .bind_each(earliest.keys())
            .bind_each(earliest.values().map(|job| &job.lane))
            .bind_each(earliest.values().map(|job| job.due_at))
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
