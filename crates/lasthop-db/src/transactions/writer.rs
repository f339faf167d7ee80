//! Lends the writing connections to callers.
//!
//! SQLite has one, which each waiting caller gets in turn, inside a savepoint. When nobody else is
//! waiting it commits, so one flush serves them all. On PostgreSQL several callers write at once,
//! each in a transaction of its own, and the server shares the flushes.

use std::{
    collections::HashMap,
    iter,
    sync::{
        self, Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use tokio::sync::{Mutex, mpsc, oneshot, watch};

use super::transaction::{Claimer, Claimers, Finished, QueueName, Transaction};
use crate::{
    engines::{Engine, LastFailure, POSTGRES_WRITERS, Reader, Route, Writing},
    error::{Error, Result},
};

/// Bounds how long the first caller of a shared commit waits for the last.
const MOST_TURNS: usize = 512;

type Waiting = Arc<Mutex<mpsc::UnboundedReceiver<Waiter>>>;
type Waiter = oneshot::Sender<Result<Transaction>>;
type Wakeups = Arc<sync::Mutex<HashMap<QueueName, watch::Sender<()>>>>;

#[derive(Clone)]
pub(crate) struct Writer {
    waiters: mpsc::UnboundedSender<Waiter>,
    /// On PostgreSQL this line has a writer to itself. On SQLite it is the same line.
    urgent: mpsc::UnboundedSender<Waiter>,
    new_jobs: Wakeups,
    claimers: Claimers,
    commits: Arc<Commits>,
}

#[derive(Default)]
struct Commits {
    made: AtomicU64,
    failed: AtomicU64,
    last_failure: LastFailure,
}

impl Writer {
    pub fn spawn(engine: Engine) -> Self {
        let (new_jobs, commits) = (Wakeups::default(), Arc::<Commits>::default());
        let claimers = Claimers::default();
        let line_for = |writers: u32| {
            let (line, waiting) = mpsc::unbounded_channel();
            let waiting = Waiting::new(Mutex::new(waiting));
            for _ in 0..writers {
                let (engine, waiting) = (engine.clone(), waiting.clone());
                tokio::spawn(run(
                    engine,
                    waiting,
                    new_jobs.clone(),
                    claimers.clone(),
                    commits.clone(),
                ));
            }
            line
        };
        let (waiters, urgent) = match engine {
            Engine::Postgres(_) => (line_for(POSTGRES_WRITERS - 1), line_for(1)),
            Engine::Sqlite(_) => {
                let line = line_for(1);
                (line.clone(), line)
            }
        };
        Self { waiters, urgent, new_jobs, claimers, commits }
    }

    pub fn commits(&self) -> u64 {
        self.commits.made.load(Ordering::Relaxed)
    }

    pub fn failed_commits(&self) -> u64 {
        self.commits.failed.load(Ordering::Relaxed)
    }

    pub fn last_failure(&self) -> &LastFailure {
        &self.commits.last_failure
    }

    pub async fn turn(&self) -> Result<Transaction> {
        wait_in(&self.waiters).await
    }

    /// For a transaction that waits for no lock, and must not queue behind those that do.
    pub async fn urgent_turn(&self) -> Result<Transaction> {
        wait_in(&self.urgent).await
    }

    pub fn set_claimer(&self, queue: QueueName, claimer: Weak<dyn Claimer>) {
        self.claimers.lock().expect("never poisoned").insert(queue, claimer);
    }

    pub fn new_jobs(&self, queue: QueueName) -> watch::Receiver<()> {
        self.new_jobs.lock().expect("never poisoned").entry(queue).or_default().subscribe()
    }
}

async fn wait_in(line: &mpsc::UnboundedSender<Waiter>) -> Result<Transaction> {
    let (waiter, turn) = oneshot::channel();
    line.send(waiter).map_err(|_| Error::Closed)?;
    turn.await.map_err(|_| Error::Closed)?
}

async fn run(
    engine: Engine,
    waiting: Waiting,
    new_jobs: Wakeups,
    claimers: Claimers,
    commits: Arc<Commits>,
) {
    loop {
        let Some(first) = waiting.lock().await.recv().await else { return };
        let (last_failure, claimers) = (commits.last_failure.clone(), claimers.clone());
        let mut group = Group { next: Some(first), finished: Vec::new(), last_failure, claimers };
        let outcome = group.write(&engine, &waiting).await;
        let count = if outcome.is_ok() { &commits.made } else { &commits.failed };
        count.fetch_add(1, Ordering::Relaxed);

        for start in group.finished.iter_mut().flat_map(|turn| turn.job_starts.drain(..)) {
            if outcome.is_ok() {
                start();
            }
        }
        for (queue, wakeup) in new_jobs.lock().expect("never poisoned").iter() {
            if outcome.is_ok() && group.finished.iter().any(|turn| turn.added_to.contains(queue)) {
                wakeup.send_replace(());
            }
        }
        // A caller who has gone away needs no answer.
        for turn in group.finished {
            let _ = turn.committed.send(outcome.clone());
        }
        // Those who wait would only meet the same fault, one after the other.
        if let (Some(unserved), Err(error)) = (group.next, outcome) {
            for waiter in iter::once(unserved).chain(iter::from_fn(|| next_in_line(&waiting))) {
                let _ = waiter.send(Err(error.clone()));
            }
        }
    }
}

/// Nobody is in line while a writer is idle, and so holds the receiver.
fn next_in_line(waiting: &Waiting) -> Option<Waiter> {
    waiting.try_lock().ok()?.try_recv().ok()
}

struct Group {
    next: Option<Waiter>,
    finished: Vec<Finished>,
    claimers: Claimers,
    last_failure: LastFailure,
}

impl Group {
    async fn write(&mut self, engine: &Engine, waiting: &Waiting) -> Result<()> {
        let writing = Arc::new(Mutex::new(engine.begin().await?));
        let outcome = match engine {
            Engine::Sqlite(_) => self.take_turns(&writing, waiting).await,
            Engine::Postgres(_) => match self.lend(&writing, true).await {
                true => writing.lock().await.commit().await,
                false => writing.lock().await.roll_back().await,
            },
        };
        if let Err(error) = &outcome {
            self.last_failure.note(error);
            writing.lock().await.discard();
        }
        outcome
    }

    async fn take_turns(&mut self, writing: &Arc<Mutex<Writing>>, waiting: &Waiting) -> Result<()> {
        writing.lock().await.script("SAVEPOINT turn").await?;
        for turn in 1.. {
            let is_kept = self.lend(writing, false).await;
            let mut writing = writing.lock().await;
            if !is_kept {
                writing.script("ROLLBACK TO turn").await?;
            }
            self.next = if turn < MOST_TURNS { next_in_line(waiting) } else { None };
            if self.next.is_none() {
                break;
            }
            writing.script("RELEASE turn; SAVEPOINT turn").await?;
        }
        let mut writing = writing.lock().await;
        writing.script("RELEASE turn").await?;
        writing.commit().await
    }

    /// Says whether the caller committed, or else dropped its transaction.
    async fn lend(&mut self, writing: &Arc<Mutex<Writing>>, has_rivals: bool) -> bool {
        let (finish, finished) = oneshot::channel();
        let reader = Reader(Route::Transaction(writing.clone(), self.last_failure.clone()));
        let transaction = Transaction::new(reader, has_rivals, self.claimers.clone(), finish);
        // If the caller has gone away, the transaction is dropped here like any other.
        drop(self.next.take().expect("a caller is waiting").send(Ok(transaction)));
        finished.await.map(|turn| self.finished.push(turn)).is_ok()
    }
}
