//! Workers that load and record in batches, and that work beside others.

use std::time::Duration;

use lasthop_db::NewJob;
use tokio_util::sync::CancellationToken;

use super::*;

const OWNER: Lock = Lock::named(2, "owner");

#[derive(Default)]
struct Seen {
    /// The size of each batch.
    loads: Vec<usize>,
    records: Vec<usize>,
    /// Each subject, and the counter as it was loaded.
    attempts: Vec<(String, i64)>,
}

/// It loads the counter. Subjects named `stalls` wait at a gate, and `poison` cannot be recorded.
#[derive(Clone)]
struct Noting {
    database: Arc<Database>,
    seen: Arc<Mutex<Seen>>,
    gate: Arc<Semaphore>,
}

impl Work for Noting {
    const QUEUE: Queue = QUEUE;
    /// So that a wake-up which is lost is not made up for.
    const LOOK_EVERY: SignedDuration = SignedDuration::from_hours(1);
    const MOST_AHEAD: usize = 2;
    type Loaded = i64;
    type Report = ();

    fn concurrency(&self, lane: &str) -> u32 {
        if lane == "narrow" { 1 } else { 20 }
    }

    async fn load(&self, jobs: &[Job], _: Timestamp) -> Result<Vec<i64>> {
        self.seen.lock().unwrap().loads.push(jobs.len());
        Ok(vec![count(&self.database).await; jobs.len()])
    }

    async fn attempt(&self, job: &Job, counter: i64, _: Timestamp) -> Result<()> {
        self.seen.lock().unwrap().attempts.push((job.subject.clone(), counter));
        if job.subject.starts_with("stalls") {
            drop(self.gate.acquire().await);
        }
        Ok(())
    }

    fn health(&self, (): &()) -> Health {
        Health::Up
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &())]) -> Result<()> {
        OWNER.take(transaction, subjects(batch)).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &())],
    ) -> Result<Vec<bool>> {
        OWNER.take_free(transaction, subjects(batch)).await?;
        self.seen.lock().unwrap().records.push(batch.len());
        Ok(batch.iter().map(|(job, ())| OWNER.is_held(transaction, &job.subject)).collect())
    }

    async fn record(&self, _: &Transaction, job: &Job, (): &(), _: Timestamp) -> Result<Next> {
        if job.subject == "poison" { Err(Error::NoRow) } else { Ok(Next::Done) }
    }
}

impl Noting {
    fn on(database: &Arc<Database>) -> Self {
        Self { database: database.clone(), seen: Arc::default(), gate: Arc::new(Semaphore::new(0)) }
    }

    fn worker(&self) -> Worker<Self> {
        Worker::new(self.clone(), self.database.clone(), Clock::stopped_at(START))
    }

    fn run(&self) {
        tokio::spawn(self.worker().run(CancellationToken::new()));
    }

    fn attempts(&self) -> Vec<(String, i64)> {
        self.seen.lock().unwrap().attempts.clone()
    }
}

fn subjects(batch: &[(&Job, &())]) -> Vec<String> {
    batch.iter().map(|(job, ())| job.subject.clone()).collect()
}

async fn add_all(database: &Database, lane: &str, subjects: impl IntoIterator<Item: ToString>) {
    let job = |subject| NewJob { lane: lane.into(), subject, due_at: START };
    let jobs = subjects.into_iter().map(|it| job(it.to_string())).collect();
    committed(database, async |transaction| QUEUE.add_all(transaction, jobs).await).await;
}

pub async fn until(holds: impl AsyncFn() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), waiting).await.expect("it never came about");
}

async fn until_empty(database: &Database) {
    until(async || QUEUE.lanes(database).await.unwrap().is_empty()).await;
}

#[tokio::test]
async fn jobs_that_are_claimed_together_are_loaded_together_and_recorded_together() {
    let (database, _place) = fresh().await;
    let work = Noting::on(&database);
    add_all(&database, "lane", (0..20).chain(0..5)).await;

    let mut worker = work.worker();
    worker.step(START).await.unwrap();
    worker.settle().await;

    assert_eq!(QUEUE.lanes(&database).await.unwrap(), []);
    let seen = work.seen.lock().unwrap();
    assert_eq!((seen.loads[0], seen.attempts.len()), (20, 20));
    assert!(seen.records.len() <= 2, "{:?}", seen.records);
}

#[tokio::test]
async fn a_job_that_fails_its_batch_keeps_no_other_from_being_recorded() {
    let (database, _place) = fresh().await;
    let work = Noting::on(&database);
    add_all(&database, "lane", ["a", "poison", "z"]).await;

    let mut worker = work.worker();
    worker.step(START).await.unwrap();
    worker.settle().await;

    let later = START + SignedDuration::from_mins(1);
    assert_eq!(claim(&database, later).await.unwrap().subject, "poison");
    assert!(claim(&database, later).await.is_none());
    assert_eq!((work.attempts().len(), database.job_faults()[QUEUE.0]), (3, 1));
}

#[tokio::test]
async fn a_job_that_waits_long_for_its_turn_is_loaded_again() {
    let (database, _place) = fresh().await;
    let work = Noting::on(&database);
    work.run();
    add_all(&database, "narrow", ["a", "b", "c"]).await;
    add(&database, "narrow", "stalls").await;
    until(async || work.attempts().len() == 4).await;
    add(&database, "narrow", "waits").await;
    until(async || work.seen.lock().unwrap().loads.iter().sum::<usize>() >= 5).await;

    // A load grows stale in real time.
    tokio::time::sleep(Duration::from_millis(300)).await;
    read_then_write(&database).await.commit().await.unwrap();
    work.gate.add_permits(1);

    until_empty(&database).await;
    assert_eq!(work.attempts().last().unwrap(), &("waits".into(), 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn two_nodes_share_a_backlog_and_repeat_nothing() {
    let (one, place) = fresh().await;
    let work = Noting::on(&one);
    add_all(&one, "lane", 0..300).await;

    work.run();
    Noting { database: Arc::new(open(&place, 1).await.unwrap()), ..work.clone() }.run();

    until_empty(&one).await;
    assert_eq!(work.attempts().len(), 300);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_subject_that_is_added_while_it_is_being_released_gets_another_attempt() {
    let (one, place) = fresh().await;
    let work = Noting::on(&one);
    let nodes = [one.clone(), Arc::new(open(&place, 1).await.unwrap())];
    work.run();
    Noting { database: nodes[1].clone(), ..work.clone() }.run();

    for round in 1..=20 {
        for database in &nodes {
            let transaction = read_then_write(database).await;
            QUEUE.add(&transaction, "lane", "a", START).await.unwrap();
            transaction.commit().await.unwrap();
        }
        until_empty(&one).await;
        assert_eq!(work.attempts().last().unwrap().1, 2 * round);
    }
}

#[tokio::test]
async fn on_postgres_a_lock_that_is_held_delays_only_the_job_that_needs_it() {
    let (database, place) = fresh().await;
    let DatabaseUrl::Postgres(_) = place.url else { return };
    let work = Noting::on(&database);
    let frozen = database.write().await.unwrap();
    frozen.allow_pauses().await.unwrap();
    OWNER.take(&frozen, ["0"]).await.unwrap();

    add_all(&database, "lane", 0..50).await;
    work.run();

    let is_alone = async || QUEUE.in_flight(&database, "lane").await.unwrap() == ["0"];
    until(async || work.attempts().len() == 50 && is_alone().await).await;
    drop(frozen);
    until_empty(&database).await;
    assert_eq!(work.attempts().len(), 50);
}

#[tokio::test]
async fn on_postgres_a_node_whose_clock_is_ahead_takes_no_lease_that_still_holds() {
    let (database, place) = fresh().await;
    let DatabaseUrl::Postgres(_) = place.url else { return };
    let (clock, ahead) = (Clock::stopped_at(START), START + LEASE * 3);
    add(&database, "lane", "a").await;
    claim(&database, START).await.unwrap();

    assert!(claim_by(&database, &clock, ahead).await.is_none());

    clock.advance(LEASE * 2);
    assert!(claim_by(&database, &clock, ahead).await.is_some());
}

#[tokio::test]
async fn a_job_is_leased_in_the_commit_that_adds_it() {
    let (database, place) = fresh().await;
    let work = Noting::on(&database);
    work.run();
    add(&database, "lane", "first").await;
    until_empty(&database).await;

    let adding = database.write().await.unwrap();
    QUEUE.add(&adding, "lane", "stalls", START).await.unwrap();
    let leased = async || {
        let next = database.write().await.unwrap();
        QUEUE.in_flight(&next, "lane").await.unwrap()
    };
    let leased = match place.url {
        // This turn shares that commit, so the worker has not heard of the job yet.
        DatabaseUrl::Sqlite(_) => tokio::join!(adding.commit(), leased()).1,
        DatabaseUrl::Postgres(_) => {
            adding.commit().await.unwrap();
            leased().await
        }
    };

    assert_eq!(leased, ["stalls"]);
    until(async || work.attempts().len() == 2).await;
}

#[tokio::test]
async fn a_lease_is_renewed_while_every_writer_waits_for_one_lock() {
    const BUSY: Lock = Lock::named(1, "busy");
    let (database, place) = fresh().await;
    let (work, clock) = (Noting::on(&database), Clock::stopped_at(START));
    let worker = Worker::new(work.clone(), database.clone(), clock.clone());
    tokio::spawn(worker.run(CancellationToken::new()));
    add(&database, "lane", "stalls").await;
    until(async || work.attempts().len() == 1).await;
    let lease_end = async || sql("SELECT due_at FROM jobs").one::<i64>(&database).await.unwrap();
    let before = lease_end().await;
    clock.advance(LEASE / 2);

    // SQLite has one writer, which waits for no lock.
    let mut rivals = JoinSet::new();
    for _ in 0..if matches!(place.url, DatabaseUrl::Postgres(_)) { 16 } else { 0 } {
        let database = database.clone();
        rivals.spawn(async move {
            let transaction = database.write().await.unwrap();
            transaction.allow_pauses().await.unwrap();
            BUSY.take(&transaction, [""]).await.unwrap();
            std::future::pending::<()>().await;
        });
    }

    until(async || lease_end().await > before + 2000).await;
}
