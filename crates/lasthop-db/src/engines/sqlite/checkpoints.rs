//! Moves the log into the database, on a connection of its own so that no commit waits for that.
//!
//! That connection stays open whatever fails. So no other program removes the log as it closes,
//! and what is in a deleted log can still be saved.

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use super::{Connection, Connections, Files, blocking, writing};
use crate::{
    error::{Error, Result},
    rows::sql,
};

const CHECKPOINT_AFTER: Duration = Duration::from_secs(1);

pub(super) fn open(file: &Path) -> Result<(Connection, Files)> {
    let connection = writing::open(file)?;
    // The first read makes the log.
    connection.batch("PRAGMA schema_version")?;
    Ok((connection, Files::at(file)?))
}

/// Says whether it could: it does not wait for a reader.
fn truncate(connection: &mut Connection) -> Result<bool> {
    let answer = connection.answer(&sql("PRAGMA wal_checkpoint(TRUNCATE)"))?;
    let is_busy: bool = answer.first()?.ok_or(Error::NoRow)?;
    Ok(!is_busy)
}

/// By the files, and not by the pages that the connection remembers.
fn is_intact(connection: &mut Connection) -> Result<bool> {
    connection.batch("PRAGMA shrink_memory")?;
    let answer = connection.answer(&sql("PRAGMA quick_check(1)"))?;
    Ok(answer.first::<String>()?.ok_or(Error::NoRow)? == "ok")
}

impl Connections {
    /// A checkpoint that fails loses nothing.
    pub(super) fn plan_checkpoint(self: &Arc<Self>) {
        if self.is_checkpoint_planned.swap(true, Ordering::Relaxed) {
            return;
        }
        let all = Arc::downgrade(self);
        tokio::spawn(async move {
            tokio::time::sleep(CHECKPOINT_AFTER).await;
            let Some(all) = all.upgrade() else { return };
            let mut slot = all.checkpointer.clone().lock_owned().await;
            let connections = all.clone();
            let checkpoint = move || {
                // It would fill a file that was cut short with holes, and so hide that.
                connections.files().check()?;
                slot.as_mut().ok_or(Error::Closed)?.script("PRAGMA wal_checkpoint(PASSIVE)")
            };
            drop(blocking(checkpoint).await);
            all.is_checkpoint_planned.store(false, Ordering::Relaxed);
        });
    }

    /// Leaves nothing that was deleted in either file, unless someone is reading. Says whether it did.
    pub async fn empty_log(&self) -> Result<bool> {
        let writer = self.writer.clone().lock_owned().await;
        let mut checkpointer = self.checkpointer.clone().lock_owned().await;
        blocking(move || {
            let _no_commit_meanwhile = writer;
            truncate(checkpointer.as_mut().ok_or(Error::Closed)?)
        })
        .await
    }

    /// If only the log has gone, it saves what that held and starts a new one. It never opens
    /// another database file, which may be empty or old.
    pub async fn repair(self: &Arc<Self>) -> Result<()> {
        let Err(fault) = self.files().check() else { return Ok(()) };
        if matches!(fault, Error::Shrunken) {
            let (mut slot, all) = (self.checkpointer.clone().lock_owned().await, self.clone());
            let is_intact = move || is_intact(slot.as_mut().ok_or(Error::Closed)?);
            return blocking(move || all.files().accept_length(is_intact)).await;
        }
        let mut writer = self.writer.clone().lock_owned().await;
        let mut checkpointer = self.checkpointer.clone().lock_owned().await;
        let all = self.clone();
        blocking(move || {
            // Also for a database that has gone: its log would be replayed into one put in its place.
            let is_saved = checkpointer.as_mut().map_or(Ok(true), truncate)?;
            let mut files = all.files.try_write().map_err(|_| Error::Busy)?;
            if !is_saved || !files.has_database() || all.readers.is_closed() {
                return Err(Error::Displaced);
            }
            // A process shares one index of the log, until its last connection has closed.
            all.readers.close_idle();
            (*writer, *checkpointer) = (None, None);
            let (connection, reopened) = open(&all.file)?;
            (*checkpointer, *files) = (Some(connection), reopened);
            tracing::warn!("the database's log was deleted: saved what it held, and began another");
            Ok(())
        })
        .await
    }
}
