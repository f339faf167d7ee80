//! A serving node leaves word in the database, so that others know which key it has, and the next
//! to start knows how long nobody listened.

use std::{sync::Arc, time::Duration};

use jiff::SignedDuration;
use lasthop_db::{Clock, Database, Result, Transaction};
use tokio_util::sync::CancellationToken;

use super::{sources::Sources, vault::Vault};
use crate::{model::gap::BRIEF_BREAK, store::attendance};

/// At most this long in real time, since the clock may be set back.
const BETWEEN_BEATS: Duration = Duration::from_secs(5);
const BETWEEN_COMPLAINTS: SignedDuration = SignedDuration::from_mins(1);
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Heartbeat {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
}

impl Heartbeat {
    /// At the start. It marks the subscriptions to which no node has listened for over a moment, or
    /// for a time that cannot be told because the clock was set back meanwhile.
    pub async fn measure_break(&self) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        for source in self.sources.iter() {
            let lately = now - BRIEF_BREAK..=now + BRIEF_BREAK;
            if !attendance::was_attended(&transaction, &source.name, lately).await? {
                attendance::mark_unattended(&transaction, &source.name).await?;
                attendance::attend(&transaction, &source.name, now).await?;
            }
        }
        transaction.commit().await
    }

    /// The first beat comes after a pause, so a service that dies at each start counts as away.
    pub async fn run(&self, shutdown: CancellationToken) {
        let beating = async {
            let mut complained_at = None;
            loop {
                let due = self.clock.sleep_until(self.clock.now() + BETWEEN_BEATS);
                let _ = tokio::time::timeout(BETWEEN_BEATS, due).await;
                if let Err(error) = self.beat().await {
                    tracing::debug!(%error, "cannot store the heartbeat");
                }
                let now = self.clock.now();
                if complained_at.is_none_or(|at| now.duration_since(at).abs() >= BETWEEN_COMPLAINTS)
                    && self.vault.log_other_key(&self.database, now).await
                {
                    complained_at = Some(now);
                }
            }
        };
        shutdown.run_until_cancelled(beating).await;
        let noting = tokio::time::timeout(STOP_TIMEOUT, self.note_stop());
        if !matches!(noting.await, Ok(Ok(()))) {
            tracing::warn!("the time of this stop could not be stored");
        }
    }

    async fn beat(&self) -> Result<()> {
        let transaction = self.database.write().await?;
        self.note_attendance(&transaction).await?;
        self.vault.note_in_use(&transaction, self.clock.now()).await?;
        transaction.commit().await
    }

    async fn note_stop(&self) -> Result<()> {
        let transaction = self.database.write().await?;
        self.note_attendance(&transaction).await?;
        self.vault.leave_nodes(&transaction).await?;
        transaction.commit().await
    }

    async fn note_attendance(&self, transaction: &Transaction) -> Result<()> {
        for source in self.sources.iter() {
            attendance::attend(transaction, &source.name, self.clock.now()).await?;
        }
        Ok(())
    }
}
