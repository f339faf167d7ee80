//! SQLite, through rusqlite.
//!
//! Handing a statement to another thread costs several times as much as running it. So those of a
//! transaction, and keyed reads, run on the caller's thread. What waits for the disk to flush, and
//! every other read, goes to a blocking thread.

mod checkpoints;
mod connection;
mod files;
mod migrating;
mod readers;
mod writing;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, RwLock, RwLockReadGuard, atomic::AtomicBool},
    time::{Duration, Instant},
};

pub(crate) use connection::{Connection, open_file};
use files::Files;
pub(crate) use files::suffixed;
use readers::Readers;
use tokio::sync::Mutex;
pub(crate) use writing::Writing;

use super::limits::STATEMENT_TIMEOUT;
use crate::{
    error::{Error, Result},
    rows::{Answer, Query},
};

type Slot = Arc<Mutex<Option<Connection>>>;

pub(crate) struct Connections {
    file: PathBuf,
    /// Each read holds it, so whoever has it alone knows that all readers are idle.
    files: RwLock<Files>,
    readers: Readers,
    /// Opened when it is first needed, and again after a failure.
    writer: Slot,
    checkpointer: Slot,
    is_checkpoint_planned: AtomicBool,
}

impl Connections {
    pub async fn open(file: &Path) -> Result<Arc<Self>> {
        files::create_private(file)?;
        let open = || {
            let file = file.to_owned();
            blocking(move || checkpoints::open(&file))
        };
        let (checkpointer, files) = while_busy(STATEMENT_TIMEOUT, open).await?;
        Ok(Arc::new(Self {
            file: file.into(),
            files: RwLock::new(files),
            readers: Readers::default(),
            writer: Slot::default(),
            checkpointer: Arc::new(Mutex::new(Some(checkpointer))),
            is_checkpoint_planned: AtomicBool::new(false),
        }))
    }

    pub async fn read(self: &Arc<Self>, query: Query) -> Result<Answer> {
        if query.is_keyed {
            // Or a loop of them would never let another task run.
            tokio::task::coop::consume_budget().await;
            return self.readers.answer(&self.file, &self.files(), &query);
        }
        let (permit, all) = (self.readers.thread().await?, self.clone());
        blocking(move || {
            let _permit = permit;
            all.readers.answer(&all.file, &all.files(), &query)
        })
        .await
    }

    fn files(&self) -> RwLockReadGuard<'_, Files> {
        self.files.read().expect("never poisoned")
    }

    /// The last connection to close folds the log into the database.
    pub async fn close(&self) {
        self.readers.close().await;
        let (mut writer, mut checkpointer) =
            (self.writer.lock().await, self.checkpointer.lock().await);
        let connections = (checkpointer.take(), writer.take());
        drop(tokio::task::spawn_blocking(|| drop(connections)).await);
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(Error::Closed))
}

/// While another program has the lock, it waits without holding up the thread.
async fn while_busy<T, F: Future<Output = Result<T>>>(
    timeout: Duration,
    attempt: impl Fn() -> F,
) -> Result<T> {
    let (started, mut pause) = (Instant::now(), Duration::from_millis(1));
    loop {
        match attempt().await {
            Err(Error::Busy) if started.elapsed() < timeout => {}
            outcome => return outcome,
        }
        tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64())).await;
        pause = (pause * 2).min(Duration::from_millis(20));
    }
}
