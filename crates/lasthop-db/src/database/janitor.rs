//! Looks after SQLite's files: scrubs what was deleted, and replaces a log that has gone.
//!
//! A reader in another program keeps old pages alive for as long as it reads. Nobody waits for it.
//! The scrub is noted in the database, and whichever of our programs has that open makes up for it.

use std::{sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use crate::{
    engines::{Connections, Engine, Reader, Route},
    error::{Error, Result},
    rows::sql,
    transactions::Writer,
};

const BETWEEN_ROUNDS: Duration = Duration::from_millis(500);
/// Enough to outlast our own short reads. Writes go on between the tries.
const TRIES: u32 = 15;
const BETWEEN_TRIES: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub(crate) struct Janitor {
    connections: Arc<Connections>,
    writer: Writer,
}

impl Janitor {
    pub fn spawn(
        connections: &Arc<Connections>,
        writer: &Writer,
        closing: &CancellationToken,
    ) -> Self {
        let janitor = Self { connections: connections.clone(), writer: writer.clone() };
        tokio::spawn(closing.clone().run_until_cancelled_owned(janitor.clone().run()));
        janitor
    }

    /// In a task of its own, so that it is not forgotten when the caller goes away.
    pub async fn scrub(&self) -> Result<()> {
        tokio::spawn(self.clone().scrub_or_note()).await.unwrap_or(Err(Error::Closed))
    }

    async fn scrub_or_note(self) -> Result<()> {
        if matches!(self.empty_log().await, Ok(true)) {
            return Ok(());
        }
        let transaction = self.writer.turn().await?;
        sql("INSERT INTO upkeep (name, value) VALUES ('scrub', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1")
        .bind(fastrand::i64(..))
        .execute(&transaction)
        .await?;
        transaction.commit().await
    }

    async fn run(self) {
        // The last run may have been killed between an erasure and its scrub.
        let mut has_scrubbed = false;
        loop {
            tokio::time::sleep(BETWEEN_ROUNDS).await;
            let round = async {
                self.connections.repair().await?;
                has_scrubbed = has_scrubbed || self.connections.empty_log().await?;
                self.scrub_if_owed().await
            };
            // Writes meet the same fault, and report it.
            if let Err(error) = round.await {
                tracing::debug!(%error, "cannot look after the database's files");
            }
        }
    }

    async fn scrub_if_owed(&self) -> Result<()> {
        let reader = Reader(Route::Pool(Engine::Sqlite(self.connections.clone())));
        let note = sql("SELECT value FROM upkeep WHERE name = 'scrub'").keyed();
        let Some(note) = note.optional::<i64>(&reader).await? else {
            return Ok(());
        };
        if !self.empty_log().await? {
            return Ok(());
        }
        let transaction = self.writer.turn().await?;
        // Another value is the note of a later erasure.
        let done = sql("DELETE FROM upkeep WHERE name = 'scrub' AND value = $1");
        done.bind(note).execute(&transaction).await?;
        transaction.commit().await
    }

    async fn empty_log(&self) -> Result<bool> {
        for _ in 0..TRIES {
            if self.connections.empty_log().await? {
                return Ok(true);
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
        Ok(false)
    }
}
