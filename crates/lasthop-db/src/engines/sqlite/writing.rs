//! Takes SQLite's write lock, and commits.

use std::{path::Path, sync::Arc, time::Duration};

use tokio::sync::OwnedMutexGuard;

use super::{Connection, Connections, blocking, while_busy};
use crate::{
    engines::limits::STATEMENT_TIMEOUT,
    error::{Error, Result},
};

/// A commit runs a checkpoint itself only in a burst, when the log has grown to that many pages.
/// A savepoint's journal is temporary, and would otherwise be written to a file.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = 16000; PRAGMA temp_store = MEMORY";

pub(crate) struct Writing {
    all: Arc<Connections>,
    slot: OwnedMutexGuard<Option<Connection>>,
}

/// A connection that may write, and never blocks its thread for a lock.
pub(super) fn open(file: &Path) -> Result<Connection> {
    let connection = Connection::open(file, PRAGMAS)?;
    connection.wait_for_locks(Duration::ZERO).map(|()| connection)
}

impl Writing {
    pub fn connection(&mut self) -> Result<&mut Connection> {
        self.slot.as_mut().ok_or(Error::Closed)
    }

    /// A failure closes the connection.
    pub async fn commit(&mut self) -> Result<()> {
        let (mut connection, all) = (self.slot.take().ok_or(Error::Closed)?, self.all.clone());
        let commit = move || {
            connection.script("COMMIT")?;
            // Only now is it sure that the next start will find this commit.
            all.files().check().map(|()| connection)
        };
        *self.slot = Some(blocking(commit).await?);
        self.all.plan_checkpoint();
        Ok(())
    }

    pub fn discard(&mut self) {
        *self.slot = None;
    }
}

impl Connections {
    pub async fn begin(self: &Arc<Self>) -> Result<Writing> {
        while_busy(STATEMENT_TIMEOUT, || self.try_to("BEGIN IMMEDIATE")).await
    }

    /// Inside a transaction SQLite would ignore the pragma. Discard the connection afterwards.
    pub async fn begin_migration(self: &Arc<Self>) -> Result<Writing> {
        while_busy(Duration::MAX, || self.try_to("PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE"))
            .await
    }

    async fn try_to(self: &Arc<Self>, begin: &'static str) -> Result<Writing> {
        let mut slot = self.writer.clone().lock_owned().await;
        if self.readers.is_closed() {
            return Err(Error::Closed);
        }
        self.files().check()?;
        if slot.is_none() {
            let file = self.file.clone();
            *slot = Some(blocking(move || open(&file)).await?);
        }
        let mut writing = Writing { all: self.clone(), slot };
        let begun = writing.connection()?.script(begin);
        if !matches!(begun, Ok(()) | Err(Error::Busy)) {
            // A connection that was opened while the file was read-only would stay so.
            writing.discard();
        }
        begun.map(|()| writing)
    }
}
