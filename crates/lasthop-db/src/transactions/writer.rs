//! Group commit. One task owns the writing connection and lends it to each waiting caller in turn,
//! inside a savepoint. When nobody else is waiting it commits, so one flush serves them all.

use std::{
    collections::HashMap,
    iter,
    ops::Deref,
    sync::{
        self, Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use tokio::sync::{Mutex, mpsc, oneshot, watch};

use crate::{
    engines::{Engine, LastFailure, Reader, Route, Writing},
    error::{Error, Result},
};

type QueueName = &'static str;
type Waiter = oneshot::Sender<Result<Transaction>>;
type Wakeups = Arc<sync::Mutex<HashMap<QueueName, watch::Sender<()>>>>;

/// One caller's share of a commit. Dropping it undoes that caller's changes alone.
pub struct Transaction {
    reader: Reader,
    added_to: sync::Mutex<Vec<QueueName>>,
    finish: oneshot::Sender<Finished>,
}

struct Finished {
    added_to: Vec<QueueName>,
    committed: oneshot::Sender<Result<()>>,
}

impl Transaction {
    /// Returns once the changes are on disk. Call it even if you changed nothing, before you act
    /// on what you read: that may be the work of an earlier turn in the same commit.
    pub async fn commit(self) -> Result<()> {
        let (committed, outcome) = oneshot::channel();
        let added_to = self.added_to.into_inner().expect("never poisoned");
        drop(self.reader);
        self.finish.send(Finished { added_to, committed }).map_err(|_| Error::Closed)?;
        outcome.await.map_err(|_| Error::Closed)?
    }

    /// For a caller that computes for long between statements, as an import does. PostgreSQL would
    /// take it for a frozen node after a few seconds, and end the transaction.
    pub async fn allow_pauses(&self) -> Result<()> {
        match &self.reader.0 {
            Route::Transaction(writing, _) => writing.lock().await.allow_pauses().await,
            Route::Pool(_) => Ok(()),
        }
    }

    pub(crate) fn wake_workers(&self, queue: QueueName) {
        let mut queues = self.added_to.lock().expect("never poisoned");
        if !queues.contains(&queue) {
            queues.push(queue);
        }
    }
}

impl Deref for Transaction {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

#[derive(Clone)]
pub(crate) struct Writer {
    waiters: mpsc::UnboundedSender<Waiter>,
    new_jobs: Wakeups,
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
        let (waiters, waiting) = mpsc::unbounded_channel();
        let (new_jobs, commits) = (Wakeups::default(), Arc::<Commits>::default());
        tokio::spawn(run(engine, waiting, new_jobs.clone(), commits.clone()));
        Self { waiters, new_jobs, commits }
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
        let (waiter, turn) = oneshot::channel();
        self.waiters.send(waiter).map_err(|_| Error::Closed)?;
        turn.await.map_err(|_| Error::Closed)?
    }

    pub fn new_jobs(&self, queue: QueueName) -> watch::Receiver<()> {
        self.new_jobs.lock().expect("never poisoned").entry(queue).or_default().subscribe()
    }
}

async fn run(
    engine: Engine,
    mut waiting: mpsc::UnboundedReceiver<Waiter>,
    new_jobs: Wakeups,
    commits: Arc<Commits>,
) {
    while let Some(first) = waiting.recv().await {
        let last_failure = commits.last_failure.clone();
        let mut group = Group { next: Some(first), finished: Vec::new(), last_failure };
        let outcome = group.commit(&engine, &mut waiting).await;
        let count = if outcome.is_ok() { &commits.made } else { &commits.failed };
        count.fetch_add(1, Ordering::Relaxed);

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
            for waiter in iter::once(unserved).chain(iter::from_fn(|| waiting.try_recv().ok())) {
                let _ = waiter.send(Err(error.clone()));
            }
        }
    }
}

struct Group {
    next: Option<Waiter>,
    finished: Vec<Finished>,
    last_failure: LastFailure,
}

impl Group {
    async fn commit(
        &mut self,
        engine: &Engine,
        waiting: &mut mpsc::UnboundedReceiver<Waiter>,
    ) -> Result<()> {
        let writing = Arc::new(Mutex::new(engine.begin().await?));
        let outcome = async {
            let mut turns_left = engine.turns_per_commit();
            writing.lock().await.script("SAVEPOINT turn").await?;
            loop {
                self.lend(&writing).await?;
                turns_left -= 1;
                self.next = if turns_left > 0 { waiting.try_recv().ok() } else { None };
                let mut writing = writing.lock().await;
                if self.next.is_none() {
                    // After a failure PostgreSQL would answer a bare COMMIT as if all were well.
                    writing.script("RELEASE turn").await?;
                    return writing.commit().await;
                }
                writing.script("RELEASE turn; SAVEPOINT turn").await?;
            }
        }
        .await;
        if let Err(error) = &outcome {
            self.last_failure.note(error);
            writing.lock().await.discard();
        }
        outcome
    }

    async fn lend(&mut self, writing: &Arc<Mutex<Writing>>) -> Result<()> {
        let (finish, finished) = oneshot::channel();
        let reader = Reader(Route::Transaction(writing.clone(), self.last_failure.clone()));
        let transaction = Transaction { reader, added_to: sync::Mutex::default(), finish };
        // If the caller has gone away, the transaction is dropped here like any other.
        drop(self.next.take().map(|waiter| waiter.send(Ok(transaction))));

        match finished.await {
            Ok(turn) => self.finished.push(turn),
            Err(_dropped) => writing.lock().await.script("ROLLBACK TO turn").await?,
        }
        Ok(())
    }
}
