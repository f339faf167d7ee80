//! Takes SQLite's write lock, commits, and moves the log into the database.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use tokio::sync::OwnedMutexGuard;

use super::{Connection, Connections, Slot, blocking};
use crate::{Error, PATIENCE, Result};

/// A commit runs a checkpoint itself only in a burst, when the log has grown to that many pages.
/// A savepoint's journal is temporary, and would otherwise be written to a file.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = 16000; PRAGMA temp_store = MEMORY";
const CHECKPOINT_AFTER: Duration = Duration::from_secs(1);

pub(crate) struct Writing {
    all: Arc<Connections>,
    slot: OwnedMutexGuard<Option<Connection>>,
}

impl Writing {
    pub fn connection(&mut self) -> Result<&mut Connection> {
        self.slot.as_mut().ok_or(Error::Closed)
    }

    pub async fn commit(&mut self) -> Result<()> {
        self.off_thread(|connection| connection.script("COMMIT")).await?;
        if !self.all.is_checkpoint_planned.swap(true, Ordering::Relaxed) {
            let all = Arc::downgrade(&self.all);
            tokio::spawn(async move {
                tokio::time::sleep(CHECKPOINT_AFTER).await;
                if let Some(all) = all.upgrade() {
                    all.checkpoint().await;
                }
            });
        }
        Ok(())
    }

    pub fn discard(&mut self) {
        *self.slot = None;
    }

    /// A failure closes the connection.
    async fn off_thread(&mut self, work: fn(&mut Connection) -> Result<()>) -> Result<()> {
        let mut connection = self.slot.take().ok_or(Error::Closed)?;
        *self.slot = Some(blocking(move || work(&mut connection).map(|()| connection)).await?);
        Ok(())
    }
}

impl Connections {
    /// While another program writes, it waits without holding up the thread.
    pub async fn begin(self: &Arc<Self>) -> Result<Writing> {
        let (started, mut pause) = (Instant::now(), Duration::from_millis(1));
        loop {
            let attempt = async {
                let mut writing = self.take(&self.writer).await?;
                writing.connection()?.script("BEGIN IMMEDIATE").map(|()| writing)
            };
            match attempt.await {
                Err(Error::Busy) if started.elapsed() < PATIENCE => {}
                outcome => return outcome,
            }
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64())).await;
            pause = (pause * 2).min(Duration::from_millis(20));
        }
    }

    /// Leaves nothing that was deleted in the log.
    pub async fn scrub(self: &Arc<Self>) -> Result<()> {
        let _no_commit_meanwhile = self.writer.lock().await;
        let truncate = |connection: &mut Connection| {
            connection.wait_for_locks(PATIENCE)?;
            connection.script("PRAGMA wal_checkpoint(TRUNCATE)")
        };
        self.take(&self.checkpointer).await?.off_thread(truncate).await
    }

    /// On a connection of its own, so that no commit waits for it. One that fails loses nothing.
    async fn checkpoint(self: &Arc<Self>) {
        if let Ok(mut writing) = self.take(&self.checkpointer).await {
            drop(writing.off_thread(|it| it.script("PRAGMA wal_checkpoint(PASSIVE)")).await);
        }
        self.is_checkpoint_planned.store(false, Ordering::Relaxed);
    }

    async fn take(self: &Arc<Self>, slot: &Slot) -> Result<Writing> {
        let mut slot = slot.clone().lock_owned().await;
        if self.readers.is_closed() {
            return Err(Error::Closed);
        }
        if slot.is_none() {
            let file = self.file.clone();
            let connection = blocking(move || Connection::open(&file, PRAGMAS)).await?;
            connection.wait_for_locks(Duration::ZERO)?;
            *slot = Some(connection);
        }
        Ok(Writing { all: self.clone(), slot })
    }
}
