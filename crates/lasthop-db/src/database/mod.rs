//! An open database, and its upkeep.

mod janitor;
mod keys;
mod sweep;
mod watchdog;

pub use sweep::Sweep;

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use janitor::Janitor;
use jiff::Timestamp;
use tokio_util::sync::CancellationToken;
use watchdog::Watchdog;

use crate::{
    engines::{DatabaseUrl, Engine, Reader, Route},
    error::Result,
    rows::sql,
    schema::{Migration, migrate},
    transactions::{Transaction, Writer},
};

/// More than an ordinary commit writes.
const BALLAST_BYTES: usize = 256 * 1024;
/// Noting the time at closing is not worth a longer wait for the lock.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);

/// A migrated database. Reads go to a pool, and writes to a [`Transaction`].
pub struct Database {
    engine: Engine,
    reader: Reader,
    pub(crate) writer: Writer,
    pub(crate) watchdog: Watchdog,
    /// Only SQLite needs a janitor.
    janitor: Option<Janitor>,
    closing: CancellationToken,
    /// How many commits had failed before the last probe that succeeded.
    failures_overcome: AtomicU64,
    job_faults: Mutex<BTreeMap<&'static str, u64>>,
}

impl Database {
    pub async fn open(url: &DatabaseUrl, migrations: &[Migration]) -> Result<Self> {
        let engine = Engine::connect(url).await?;
        migrate(&engine, migrations).await?;
        Ok(Self::start(engine))
    }

    /// Opens a database that its own program has migrated, whatever its version.
    pub async fn attach(url: &DatabaseUrl) -> Result<Self> {
        Engine::connect(url).await.map(Self::start)
    }

    fn start(engine: Engine) -> Self {
        let (writer, closing) = (Writer::spawn(engine.clone()), CancellationToken::new());
        let janitor = match &engine {
            Engine::Sqlite(connections) => Some(Janitor::spawn(connections, &writer, &closing)),
            Engine::Postgres(_) => None,
        };
        Self {
            reader: Reader(Route::Pool(engine.clone())),
            engine,
            writer,
            watchdog: Watchdog::default(),
            janitor,
            closing,
            failures_overcome: AtomicU64::default(),
            job_faults: Mutex::default(),
        }
    }

    /// Begins a transaction. Others may be waiting for it to end, so do no network I/O while you
    /// hold it, and never ask for a second one.
    pub async fn write(&self) -> Result<Transaction> {
        self.writer.turn().await
    }

    /// Commits a real change, since an empty commit succeeds on a full disk. After a failed commit
    /// the change is large, since a small one may fit where that did not. It also fails for a few
    /// seconds after the engine has failed any other write.
    pub async fn probe(&self) -> Result<()> {
        let failures = self.writer.failed_commits();
        let is_in_doubt = failures > self.failures_overcome.load(Ordering::Relaxed);
        let size = if is_in_doubt { BALLAST_BYTES } else { 0 };
        let ballast: String = (0..size).map(|_| fastrand::alphanumeric()).collect();
        let transaction = self.write().await?;
        sql("INSERT INTO upkeep (name, value, ballast) VALUES ('probes', 1, $1)
             ON CONFLICT (name) DO UPDATE SET value = upkeep.value + 1, ballast = $1")
        .bind(ballast)
        .execute(&transaction)
        .await?;
        transaction.commit().await?;
        self.failures_overcome.fetch_max(failures, Ordering::Relaxed);
        self.writer.last_failure().check()
    }

    /// The queue of a worker in this process that has stopped making progress.
    pub fn stuck_worker(&self) -> Option<&'static str> {
        self.watchdog.stuck(Instant::now())
    }

    /// How often a job has erred or panicked in this process, by queue.
    pub fn job_faults(&self) -> BTreeMap<&'static str, u64> {
        self.job_faults.lock().expect("never poisoned").clone()
    }

    pub(crate) fn count_job_fault(&self, queue: &'static str) {
        *self.job_faults.lock().expect("never poisoned").entry(queue).or_default() += 1;
    }

    /// Removes what was deleted from SQLite's files: now, or else as soon as the program that is
    /// reading them has finished. PostgreSQL's vacuum sees to that in its own time.
    pub async fn scrub(&self) -> Result<()> {
        match &self.janitor {
            Some(janitor) => janitor.scrub().await,
            None => Ok(()),
        }
    }

    /// For a command, which may have queued a job while no service was keeping time.
    async fn note_closing_time(&self) {
        let noting = async {
            let transaction = self.write().await?;
            sql("INSERT INTO upkeep (name, value) VALUES ('time', $1)
                 ON CONFLICT (name) DO UPDATE SET value = $1 WHERE upkeep.value < $1")
            .bind(Timestamp::now())
            .execute(&transaction)
            .await?;
            transaction.commit().await
        };
        if self.writer.commits() > 0 {
            drop(tokio::time::timeout(CLOSING_TIMEOUT, noting).await);
        }
    }

    pub async fn close(&self) {
        self.note_closing_time().await;
        self.closing.cancel();
        self.engine.close().await;
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.closing.cancel();
    }
}

impl Deref for Database {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}
