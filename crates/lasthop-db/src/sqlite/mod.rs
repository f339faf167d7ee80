//! SQLite, through rusqlite.
//!
//! Handing a statement to another thread costs several times as much as running it. So those of a
//! transaction, and keyed reads, run on the caller's thread. What waits for the disk to flush, and
//! every other read, goes to a blocking thread.

mod connection;
mod readers;
mod writing;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

pub(crate) use connection::{Connection, open_file};
use readers::Readers;
use tokio::sync::Mutex;
pub(crate) use writing::Writing;

use crate::{Error, Result, engine::Answer, query::Query};

/// A connection that is opened when it is first needed, and again after a failure.
type Slot = Arc<Mutex<Option<Connection>>>;

pub(crate) struct Connections {
    file: PathBuf,
    readers: Readers,
    writer: Slot,
    checkpointer: Slot,
    is_checkpoint_planned: AtomicBool,
}

impl Connections {
    pub async fn open(file: &Path) -> Result<Arc<Self>> {
        create_private(file).map_err(|error| Error::Engine(Arc::new(error)))?;
        Ok(Arc::new(Self {
            file: file.into(),
            readers: Readers::default(),
            writer: Slot::default(),
            checkpointer: Slot::default(),
            is_checkpoint_planned: AtomicBool::new(false),
        }))
    }

    pub async fn read(self: &Arc<Self>, query: Query) -> Result<Answer> {
        if query.is_keyed {
            // Or a loop of them would never let another task run.
            tokio::task::coop::consume_budget().await;
            return self.readers.answer(&self.file, &query);
        }
        let (place, all) = (self.readers.thread().await?, self.clone());
        blocking(move || {
            let _place = place;
            all.readers.answer(&all.file, &query)
        })
        .await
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

/// The file will hold keys, so only its owner may read it.
fn create_private(file: &Path) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never open an existing file here: closing it would drop SQLite's locks in this process.
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
