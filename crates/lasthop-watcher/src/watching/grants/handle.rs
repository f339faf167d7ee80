//! The handle for grants, and the refreshes that this process has under way.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use lasthop_db::{Clock, Database, Result};
use lasthop_serve::tokens::random_id;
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
    /// For a grant that the source keeps refusing. Its tokens are revoked, and an ended one takes its place.
    pub async fn end(&self, grant: &Grant) -> Result<()> {
        let Some(owner) = &grant.owner else { return Ok(()) };
        let Some(person) = store::people::with_handle(&self.database, owner).await? else {
            return Ok(());
        };
        let transaction = self.database.write().await?;
        store::locking::person(&transaction, &person.id).await?;
        let current = store::grants::of_owner(&transaction, owner, &grant.source).await?;
        if let Some(current) = current.filter(|it| it.id == grant.id && !it.has_ended()) {
            store::grants::disown(&transaction, &current.id).await?;
            let ended = Grant { id: random_id("grant").into(), sealed: None, ..current };
            store::grants::insert(&transaction, &ended).await?;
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
