//! These run on SQLite, or on PostgreSQL if `LASTHOP_TEST_POSTGRES` holds a database's URL.

mod batches;
mod faults;
mod locks;
mod migrating;
mod rows;
mod waits;
mod workers;

use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{
    Clock, Database, DatabaseUrl, Error, Health, Job, LEASE, Lock, Migration, Next, Pick, Queue,
    Result, Transaction, Work, Worker, sql,
};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::{sync::Semaphore, task::JoinSet};

const QUEUE: Queue = Queue("test");
const START: Timestamp = Timestamp::UNIX_EPOCH;

const fn migration(script: &'static str) -> Migration {
    Migration { sqlite: script, postgres: script }
}

const MIGRATIONS: &[Migration] = &[
    migration("CREATE TABLE counter (n BIGINT); INSERT INTO counter VALUES (0)"),
    migration("UPDATE counter SET n = n + 1000"),
];

/// An empty database.
struct Place {
    url: DatabaseUrl,
    _folder: TempDir,
}

async fn place() -> Place {
    let folder = tempfile::tempdir().unwrap();
    let Ok(server) = std::env::var("LASTHOP_TEST_POSTGRES") else {
        return Place { url: DatabaseUrl::Sqlite(folder.path().join("test.db")), _folder: folder };
    };
    let schema = format!("store_{}", fastrand::u64(..));
    let mut connection = PgConnection::connect(&server).await.unwrap();
    let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE SCHEMA {schema}")));
    create.execute(&mut connection).await.unwrap();
    let url = format!("{server}?options[search_path]={schema}").try_into().unwrap();
    Place { url, _folder: folder }
}

async fn open(place: &Place, version: usize) -> Result<Database> {
    Database::open(&place.url, &MIGRATIONS[..version]).await
}

async fn fresh() -> (Arc<Database>, Place) {
    let place = place().await;
    (Arc::new(open(&place, 1).await.unwrap()), place)
}

async fn count(reader: &lasthop_db::Reader) -> i64 {
    sql("SELECT n FROM counter").one(reader).await.unwrap()
}

async fn read_then_write(database: &Database) -> Transaction {
    let transaction = database.write().await.unwrap();
    Lock::named(1, "counter").take(&transaction, [""]).await.unwrap();
    let next = count(&transaction).await + 1;
    sql("UPDATE counter SET n = $1").bind(next).run(&transaction).await.unwrap();
    transaction
}

async fn committed<T>(
    database: &Database,
    change: impl AsyncFnOnce(&Transaction) -> Result<T>,
) -> T {
    let transaction = database.write().await.unwrap();
    let value = change(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
    value
}

async fn add(database: &Database, lane: &str, subject: &str) {
    committed(database, async |transaction| QUEUE.add(transaction, lane, subject, START).await)
        .await;
}

async fn claim(database: &Database, now: Timestamp) -> Option<Job> {
    claim_by(database, &Clock::stopped_at(now), now).await
}

async fn claim_by(database: &Database, clock: &Clock, now: Timestamp) -> Option<Job> {
    committed(database, async |transaction| {
        QUEUE.claim(transaction, "lane", Pick::Oldest(1), clock, now).await
    })
    .await
    .pop()
}

async fn release(database: &Database, job: &Job, next: Next) {
    committed(database, async |transaction| {
        QUEUE.release(transaction, &[(job, next)], START).await
    })
    .await;
}

#[tokio::test]
async fn a_transaction_that_allows_pauses_outlasts_the_limit_for_a_frozen_node() {
    let (database, _place) = fresh().await;
    let transaction = read_then_write(&database).await;

    transaction.allow_pauses().await.unwrap();
    // The limit is on PostgreSQL's own clock.
    tokio::time::sleep(std::time::Duration::from_millis(5500)).await;

    transaction.commit().await.unwrap();
    assert_eq!(count(&database).await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn transactions_of_two_programs_that_read_and_then_write_at_once_all_commit() {
    let (one, place) = fresh().await;
    let other = Arc::new(open(&place, 1).await.unwrap());
    let mut writers = JoinSet::new();

    for database in [&one, &other].repeat(100) {
        let database = Arc::clone(database);
        writers.spawn(async move { read_then_write(&database).await.commit().await.unwrap() });
    }

    writers.join_all().await;
    assert_eq!(count(&one).await, 200);
}

#[tokio::test]
async fn a_dropped_transaction_takes_nothing_else_in_its_commit_with_it() {
    let (database, _place) = fresh().await;
    let keep = async || read_then_write(&database).await.commit().await.unwrap();
    let fail = async {
        let transaction = read_then_write(&database).await;
        assert!(sql("UPDATE nowhere SET n = 1").run(&transaction).await.is_err());
    };

    tokio::join!(keep(), fail, keep());

    assert_eq!(count(&database).await, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn programs_that_start_together_migrate_once_and_an_older_one_is_refused() {
    let place = place().await;

    let (one, ..) = tokio::try_join!(open(&place, 2), open(&place, 2), open(&place, 2)).unwrap();

    assert_eq!(count(&one).await, 1000);
    assert!(matches!(open(&place, 1).await, Err(Error::TooNew { found: 2, known: 1 })));
}

#[tokio::test]
async fn a_crashed_workers_job_falls_due_again_and_its_late_result_is_ignored() {
    let (database, place) = fresh().await;
    add(&database, "lane", "a").await;
    let crashed = claim(&database, START).await.unwrap();
    assert!(claim(&database, START + LEASE / 2).await.is_none());

    // PostgreSQL reads its own clock, when the claim has got there.
    let lag = SignedDuration::from_secs(matches!(place.url, DatabaseUrl::Postgres(_)).into());
    let successor = claim(&database, START + LEASE + lag).await.unwrap();
    release(&database, &crashed, Next::Done).await;

    assert_eq!(QUEUE.in_flight(&database, "lane").await.unwrap(), ["a"]);
    release(&database, &successor, Next::Done).await;
    assert_eq!(QUEUE.lanes(&database).await.unwrap(), []);
}

#[tokio::test]
async fn a_subject_added_during_its_attempt_runs_once_more_but_not_meanwhile() {
    let (database, _place) = fresh().await;
    add(&database, "lane", "a").await;
    let first = claim(&database, START).await.unwrap();

    add(&database, "lane", "a").await;

    assert!(claim(&database, START).await.is_none());
    release(&database, &first, Next::Done).await;
    assert!(claim(&database, START).await.is_some());
}

#[tokio::test]
async fn a_retry_counts_as_a_failure_and_a_wait_does_not() {
    let (database, _place) = fresh().await;
    let later = START + SignedDuration::from_mins(1);
    add(&database, "lane", "a").await;

    release(&database, &claim(&database, START).await.unwrap(), Next::Retry(later)).await;
    assert!(claim(&database, START + LEASE).await.is_none());
    release(&database, &claim(&database, later).await.unwrap(), Next::Wait(later)).await;

    assert_eq!(claim(&database, later).await.unwrap().failures, 1);
}

/// Subjects named `stalls` wait at a gate.
struct Gated {
    gate: Arc<Semaphore>,
    started: Arc<Mutex<Vec<String>>>,
}

impl Work for Gated {
    const QUEUE: Queue = QUEUE;
    const MOST_AHEAD: usize = 2;
    type Loaded = ();
    type Report = ();

    fn concurrency(&self, lane: &str) -> u32 {
        if lane == "wide" { 2 } else { 1 }
    }

    fn spacing(&self, lane: &str) -> Option<SignedDuration> {
        (lane == "capped").then_some(SignedDuration::from_secs(2))
    }

    async fn attempt(&self, job: &Job, (): (), _: Timestamp) -> Result<()> {
        self.started.lock().unwrap().push(job.subject[..6].to_owned());
        if job.subject.starts_with("stalls") {
            drop(self.gate.acquire().await);
        }
        Ok(())
    }

    fn health(&self, (): &()) -> Health {
        Health::Up
    }

    async fn lock(&self, _: &Transaction, _: &[(&Job, &())]) -> Result<()> {
        Ok(())
    }

    async fn record(&self, _: &Transaction, _: &Job, (): &(), _: Timestamp) -> Result<Next> {
        Ok(Next::Done)
    }
}

#[tokio::test]
async fn a_stalled_lane_keeps_to_its_limit_and_holds_up_no_other() {
    let (database, _place) = fresh().await;
    let (gate, started) = (Arc::new(Semaphore::new(0)), Arc::new(Mutex::default()));
    let mut worker = Worker::new(
        Gated { gate: gate.clone(), started: started.clone() },
        database.clone(),
        Clock::default(),
    );
    for (lane, subject) in
        [("a", "stalls 1"), ("a", "stalls 2"), ("b", "passes 1"), ("b", "passes 2")]
    {
        add(&database, lane, subject).await;
    }

    while QUEUE.lanes(&database).await.unwrap().len() > 1 {
        worker.step(START).await.unwrap();
    }
    assert_eq!(*started.lock().unwrap(), ["stalls", "passes", "passes"]);

    gate.add_permits(1);
    worker.settle().await;
    worker.step(START).await.unwrap();
    worker.settle().await;
    assert_eq!(QUEUE.lanes(&database).await.unwrap(), []);
}

#[tokio::test]
async fn jobs_claimed_ahead_keep_to_the_limit_and_are_given_back_when_the_lane_stalls() {
    let (database, _place) = fresh().await;
    let (gate, started) = (Arc::new(Semaphore::new(0)), Arc::new(Mutex::default()));
    let work = Gated { gate: gate.clone(), started: started.clone() };
    let later = START + SignedDuration::from_millis(1);
    let mut worker = Worker::new(work, database.clone(), Clock::stopped_at(later));
    for subject in ["passes 1", "passes 2"] {
        add(&database, "lane", subject).await;
    }
    committed(&database, async |transaction| {
        for subject in ["stalls 1", "stalls 2", "stalls 3"] {
            QUEUE.add(transaction, "lane", subject, later + SignedDuration::from_millis(1)).await?;
        }
        Ok(())
    })
    .await;
    for _ in 0..2 {
        worker.step(later).await.unwrap();
        worker.settle().await;
    }

    let due_at = later + SignedDuration::from_millis(1);
    worker.step(due_at + SignedDuration::from_millis(1)).await.unwrap();

    assert_eq!(worker.in_flight(), 3);
    while QUEUE.in_flight(&database, "lane").await.unwrap().len() > 1 {}
    assert_eq!(*started.lock().unwrap(), ["passes", "passes", "stalls"]);
    assert_eq!(QUEUE.lanes(&database).await.unwrap(), [("lane".into(), due_at)]);
    assert_eq!(claim(&database, due_at).await.unwrap().failures, 0);
}

#[tokio::test]
async fn the_youngest_job_is_the_latest_of_those_that_have_failed_least() {
    let (database, _place) = fresh().await;
    let at = |second| START + SignedDuration::from_secs(second);
    add(&database, "lane", "failed").await;
    release(&database, &claim(&database, START).await.unwrap(), Next::Retry(at(3))).await;

    let claimed = committed(&database, async |transaction| {
        for (subject, second) in [("old", 1), ("young", 2), ("not due", 5)] {
            QUEUE.add(transaction, "lane", subject, at(second)).await?;
        }
        QUEUE.claim(transaction, "lane", Pick::Youngest, &Clock::default(), at(4)).await
    })
    .await;

    assert_eq!(Vec::from_iter(claimed.iter().map(|job| &job.subject)), ["young"]);
}

#[tokio::test]
async fn a_jump_of_the_clock_does_not_make_a_worker_repeat_what_it_has_in_flight() {
    let (database, _place) = fresh().await;
    let (gate, started) = (Arc::new(Semaphore::new(0)), Arc::new(Mutex::default()));
    let work = Gated { gate: gate.clone(), started: started.clone() };
    let mut worker = Worker::new(work, database.clone(), Clock::stopped_at(START));
    add(&database, "wide", "stalls").await;

    worker.step(START).await.unwrap();
    worker.step(START + LEASE * 3).await.unwrap();
    gate.add_permits(1);
    worker.settle().await;

    assert_eq!(*started.lock().unwrap(), ["stalls"]);
    assert_eq!(QUEUE.lanes(&database).await.unwrap(), []);
}

#[tokio::test]
async fn two_nodes_keep_to_one_cap_together() {
    let (one, place) = fresh().await;
    let other = Arc::new(open(&place, 1).await.unwrap());
    let (clock, started) = (Clock::stopped_at(START), Arc::new(Mutex::<Vec<_>>::default()));
    let mut workers = [one.clone(), other].map(|database| {
        let work = Gated { gate: Arc::new(Semaphore::new(0)), started: started.clone() };
        Worker::new(work, database, clock.clone())
    });
    for number in 0..20 {
        add(&one, "capped", &format!("passes {number}")).await;
    }

    for _ in 0..10 {
        for worker in &mut workers {
            worker.step(clock.now()).await.unwrap();
            worker.settle().await;
        }
        clock.advance(SignedDuration::from_secs(1));
    }

    assert_eq!(started.lock().unwrap().len(), 5);
}
