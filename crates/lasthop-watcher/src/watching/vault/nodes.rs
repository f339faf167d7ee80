//! Whether all nodes have the same key. Each notes its key's fingerprint for as long as it serves.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Reader, Result, Transaction};
use lasthop_serve::checkup::Checkup;

use super::keys::Vault;
use crate::store::{self, attendance::STARTING};

/// Several heartbeats. A node that was killed counts for this long.
const LIVE_FOR: SignedDuration = SignedDuration::from_secs(20);
const OTHER_KEY: &str = "a node is serving with another key for tokens";
const SHARE_THE_KEY: &str =
    "Several nodes must share one key: give them all the same token_key, and restart them.";

impl Vault {
    /// It forgets the other keys, which may be this node's own from before. A node that still
    /// serves with one notes it again.
    pub(super) async fn join_nodes(&self, database: &Database, now: Timestamp) -> Result<()> {
        let transaction = database.write().await?;
        STARTING.take(&transaction, [""]).await?;
        store::tokens::forget_all_keys(&transaction).await?;
        self.note_in_use(&transaction, now).await?;
        transaction.commit().await
    }

    pub async fn note_in_use(&self, transaction: &Transaction, now: Timestamp) -> Result<()> {
        let Ok(key) = &self.current else { return Ok(()) };
        store::tokens::note_key(transaction, &key.fingerprint, now).await
    }

    /// Another node with the same key notes it again.
    pub async fn leave_nodes(&self, transaction: &Transaction) -> Result<()> {
        let Ok(key) = &self.current else { return Ok(()) };
        store::tokens::forget_key(transaction, &key.fingerprint).await
    }

    /// Logs an error if a node serves with another key, and says whether one does.
    pub async fn log_other_key(&self, reader: &Reader, now: Timestamp) -> bool {
        let differs = matches!(self.differs_from_a_node(reader, now).await, Ok(true));
        if differs {
            tracing::error!("token_key: {OTHER_KEY}. {SHARE_THE_KEY}");
        }
        differs
    }

    pub(super) async fn check_nodes(&self, reader: &Reader, now: Timestamp, checkup: &mut Checkup) {
        match self.differs_from_a_node(reader, now).await {
            Ok(false) => {}
            Ok(true) => checkup.fail("token_key", OTHER_KEY, SHARE_THE_KEY),
            Err(error) => checkup.fail("token_key", error, "Check again."),
        }
    }

    async fn differs_from_a_node(&self, reader: &Reader, now: Timestamp) -> Result<bool> {
        let live = store::tokens::keys_seen(reader, now - LIVE_FOR..=now + LIVE_FOR).await?;
        let ours = self.current.as_ref().ok().map(|key| &key.fingerprint);
        Ok(live.iter().any(|theirs| Some(theirs) != ours))
    }
}
