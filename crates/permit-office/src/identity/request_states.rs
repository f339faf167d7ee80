//! A question that we put to a stateless host is answered once: rmcp's codec would take the same
//! `requestState` again.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result};

use crate::store::{request_states, sweeps};

/// Longer than a `requestState` lasts.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone)]
pub struct UsedRequestStates {
    database: Arc<Database>,
}

impl UsedRequestStates {
    pub fn new(database: Arc<Database>) -> Self {
        Self { database }
    }

    /// Records that the question is answered. Says whether this is the first answer to it.
    /// It is one insert under a unique key, so it takes no lock.
    pub async fn record(&self, question: &str, now: Timestamp) -> Result<bool> {
        let transaction = self.database.write().await?;
        let is_first = request_states::insert(&transaction, question, now + REMEMBERED_FOR).await?;
        transaction.commit().await.map(|()| is_first)
    }

    pub async fn forget_expired(&self, now: Timestamp) -> Result<()> {
        sweeps::REQUEST_STATES.run(&self.database, now).await.map(drop)
    }
}
