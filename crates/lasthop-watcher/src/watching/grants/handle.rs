//! The handle for grants, and the refreshes that this process has under way.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use lasthop_db::{Clock, Database, Result};
use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;

use crate::{
    model::{grant::Grant, ids::GrantId},
    store,
    watching::vault::Vault,
};

/// As long as a request to an authorization server may take.
const STOP_TIMEOUT: Duration = Duration::from_secs(35);

#[derive(Clone)]
pub struct Grants {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub vault: Arc<Vault>,
    pub http: reqwest::Client,
    pub refreshes: Refreshes,
}

/// A grant's lock runs out while the computer sleeps or the database is down. This does not.
#[derive(Clone, Default)]
pub struct Refreshes {
    tasks: TaskTracker,
    grants: Arc<Mutex<HashSet<GrantId>>>,
}

impl Grants {
    /// For a grant whose tokens the source keeps refusing.
    pub async fn end(&self, id: &GrantId) -> Result<()> {
        let transaction = self.database.write().await?;
        if let Some(grant) = store::grants::find(&transaction, id).await? {
            store::grants::replace_tokens(&transaction, &Grant { sealed: None, ..grant }).await?;
        }
        transaction.commit().await
    }
}

impl Refreshes {
    /// `None` if that grant has one under way, or the process is ending.
    pub(super) fn spawn<T: Send + 'static>(
        &self,
        id: GrantId,
        refresh: impl Future<Output = T> + Send + 'static,
    ) -> Option<JoinHandle<T>> {
        let grants = self.grants.clone();
        let is_free =
            !self.tasks.is_closed() && grants.lock().expect("never poisoned").insert(id.clone());
        is_free.then(|| {
            self.tasks.spawn(async move {
                let outcome = refresh.await;
                grants.lock().expect("never poisoned").remove(&id);
                outcome
            })
        })
    }

    /// Before the process ends: a refresh that is cut off may lose its grant.
    pub async fn finish(&self) {
        self.tasks.close();
        let _ = tokio::time::timeout(STOP_TIMEOUT, self.tasks.wait()).await;
    }
}
