//! A serving node leaves word in the database, so that others know which key it has, and the next
//! to start knows how long nobody listened.

use std::time::Duration;

use jiff::SignedDuration;
use lasthop_db::Result;
use tokio_util::sync::CancellationToken;

use crate::watcher::Watcher;

/// Not by the clock, which may be set back.
const BETWEEN_BEATS: Duration = Duration::from_secs(5);
const BETWEEN_COMPLAINTS: SignedDuration = SignedDuration::from_mins(1);
const TIME_TO_NOTE_A_STOP: Duration = Duration::from_secs(2);

impl Watcher {
    /// The first beat comes after a pause, so a service that dies at each start counts as away.
    pub async fn keep_heartbeat(&self, shutdown: CancellationToken) {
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
        let noting = tokio::time::timeout(TIME_TO_NOTE_A_STOP, self.note_stop());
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
}
