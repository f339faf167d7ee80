//! Lends the writing connections to callers.
//!
//! SQLite has one, which each waiting caller gets in turn. When nobody else is waiting it
//! commits, so one flush serves them all. On PostgreSQL several callers write at once,
//! each in a transaction of its own, and the server shares the flushes.

use std::{
    iter,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use tokio::sync::{Mutex, mpsc, oneshot};

use super::transaction::{Claimer, Claimers, Finished, QueueName, Transaction};
use crate::{
    engines::{Engine, LastFailure, POSTGRES_WRITERS, Reader, Route, Writing},
    error::{Error, Result},
};

/// Bounds how long the first caller of a shared commit waits for the last.
const MOST_TURNS: usize = 512;

type Waiting = Arc<Mutex<mpsc::UnboundedReceiver<Waiter>>>;
type Waiter = oneshot::Sender<Result<Transaction>>;

#[derive(Clone)]
pub(crate) struct Writer {
    waiters: mpsc::UnboundedSender<Waiter>,
    /// On PostgreSQL this line has a writer to itself. On SQLite it is the same line.
    urgent: mpsc::UnboundedSender<Waiter>,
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
        let (claimers, commits) = (Claimers::default(), Arc::<Commits>::default());
        let line_for = |writers: u32| {
            let (line, waiting) = mpsc::unbounded_channel();
            let waiting = Waiting::new(Mutex::new(waiting));
            for _ in 0..writers {
                let (engine, waiting) = (engine.clone(), waiting.clone());
                tokio::spawn(run(engine, waiting, claimers.clone(), commits.clone()));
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
        Self { waiters, urgent, claimers, commits }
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
}

async fn wait_in(line: &mpsc::UnboundedSender<Waiter>) -> Result<Transaction> {
    let (waiter, turn) = oneshot::channel();
    line.send(waiter).map_err(|_| Error::Closed)?;
    turn.await.map_err(|_| Error::Closed)?
}

async fn run(engine: Engine, waiting: Waiting, claimers: Claimers, commits: Arc<Commits>) {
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
        let has_rivals = matches!(engine, Engine::Postgres(_));
        let outcome = async {
            if !self.lend(&writing, has_rivals).await {
                return writing.lock().await.roll_back().await;
            }
            if !has_rivals {
                self.share(&writing, waiting).await?;
            }
            writing.lock().await.commit().await
        };
        let outcome = outcome.await;
        if let Err(error) = &outcome {
            self.last_failure.note(error);
            writing.lock().await.discard();
        }
        outcome
    }

    /// Those who are waiting come along, each inside a savepoint. The first caller needs none.
    async fn share(&mut self, writing: &Arc<Mutex<Writing>>, waiting: &Waiting) -> Result<()> {
        for next in iter::from_fn(|| next_in_line(waiting)).take(MOST_TURNS - 1) {
            self.next = Some(next);
            writing.lock().await.script("SAVEPOINT turn").await?;
            let end = match self.lend(writing, false).await {
                true => "RELEASE turn",
                false => "ROLLBACK TO turn; RELEASE turn",
            };
            writing.lock().await.script(end).await?;
        }
        Ok(())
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
