//! A serving node leaves word in the database, so that others know which key it has and that its
//! streams are alive, and the next to start knows how long nobody listened.
//!
//! A beat is a few upserts, which every node makes in the same order, so it takes no lock.

use std::{fs, net::SocketAddr, sync::Arc, time::Duration};

use jiff::SignedDuration;
use lasthop_db::{Clock, Database, Result, Transaction};
use tokio_util::sync::CancellationToken;

use super::{sources::Sources, subscriptions::stream_claims, vault::Vault};
use crate::{
    model::{gap::BRIEF_BREAK, ids::SubscriptionId, source::SourceName},
    store::{
        attendance::{self, STARTING},
        locks::SUBSCRIPTION,
        streams,
    },
};

/// At most this long in real time, since the clock may be set back.
const BETWEEN_BEATS: Duration = Duration::from_secs(5);
const BETWEEN_COMPLAINTS: SignedDuration = SignedDuration::from_mins(1);
const STOP_TIMEOUT: Duration = Duration::from_secs(2);
const MARKED_AT_ONCE: u32 = 500;

#[derive(Clone)]
pub struct Heartbeat {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    /// From [`Heartbeat::place_of`].
    pub place: String,
}

impl Heartbeat {
    /// A node that starts where another was has replaced it, and so takes over its streams at once.
    pub fn place_of(listen: SocketAddr) -> String {
        format!("{} {listen}", fs::read_to_string("/etc/hostname").unwrap_or_default().trim())
    }

    /// At the start, and at a reload. It marks the subscriptions to which no node has listened for over a moment, or
    /// for a time that cannot be told because the clock was set back meanwhile.
    pub async fn measure_break(&self) -> Result<()> {
        let now = self.clock.now();
        for source in self.sources.iter() {
            let lately = now - BRIEF_BREAK..=now + BRIEF_BREAK;
            if !attendance::was_attended(&self.database, &source.name, lately).await? {
                self.mark_unattended(&source.name).await?;
            }
        }
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        STARTING.take(&transaction, [""]).await?;
        streams::forget_nodes(&transaction, &self.place, *stream_claims::lately(now).start())
            .await?;
        streams::note_node(&transaction, &self.sources.node, &self.place, now).await?;
        transaction.commit().await
    }

    /// The source counts as attended only once all are marked, so a crash makes the next start go on.
    async fn mark_unattended(&self, source: &SourceName) -> Result<()> {
        let mut after = SubscriptionId::from("");
        loop {
            let ids =
                attendance::without_cursor(&self.database, source, &after, MARKED_AT_ONCE).await?;
            let transaction = self.database.write().await?;
            let Some(last) = ids.last() else {
                attendance::attend(&transaction, source, self.clock.now()).await?;
                return transaction.commit().await;
            };
            after.clone_from(last);
            SUBSCRIPTION.take(&transaction, &ids).await?;
            attendance::mark_unattended(&transaction, &ids).await?;
            transaction.commit().await?;
        }
    }

    /// The first beat comes after a pause, so a service that dies at each start counts as away.
    pub async fn run(&self, retire: CancellationToken) {
        let beating = async {
            let mut complained_at = None;
            loop {
                let due = self.clock.sleep_until(self.clock.now() + BETWEEN_BEATS);
                let _ = tokio::time::timeout(BETWEEN_BEATS, due).await;
                if let Err(error) = self.beat().await {
                    tracing::debug!(%error, "cannot store the heartbeat");
                }
                let reopening =
                    stream_claims::reopen_lost(&self.database, &self.sources, &self.clock);
                if let Err(error) = reopening.await {
                    tracing::debug!(%error, "cannot look for lost streams");
                }
                let now = self.clock.now();
                if complained_at.is_none_or(|at| now.duration_since(at).abs() >= BETWEEN_COMPLAINTS)
                    && self.vault.log_other_key(&self.database, now).await
                {
                    complained_at = Some(now);
                }
            }
        };
        retire.run_until_cancelled(beating).await;
    }

    pub async fn stop(&self) {
        let noting = tokio::time::timeout(STOP_TIMEOUT, self.note_stop());
        if !matches!(noting.await, Ok(Ok(()))) {
            tracing::warn!("the time of this stop could not be stored");
        }
    }

    pub async fn beat(&self) -> Result<()> {
        let transaction = self.database.write().await?;
        self.note_attendance(&transaction).await?;
        self.vault.note_in_use(&transaction, self.clock.now()).await?;
        streams::note_node(&transaction, &self.sources.node, &self.place, self.clock.now()).await?;
        transaction.commit().await
    }

    async fn note_stop(&self) -> Result<()> {
        let transaction = self.database.write().await?;
        self.note_attendance(&transaction).await?;
        self.vault.leave_nodes(&transaction).await?;
        streams::forget_node(&transaction, &self.sources.node).await?;
        transaction.commit().await
    }

    async fn note_attendance(&self, transaction: &Transaction) -> Result<()> {
        for source in self.sources.iter() {
            attendance::attend(transaction, &source.name, self.clock.now()).await?;
        }
        Ok(())
    }
}
