//! The handle for changing watches, and the check that follows each change.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Result, Transaction};

use crate::{
    ledger::Ledger,
    model::watch::Watch,
    store,
    watching::{sources::Sources, vault::Vault},
};

#[derive(Clone)]
pub struct Watches {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub ledger: Ledger,
    pub most_per_person: u32,
}

/// Of the watch's subscription, if it has one.
pub async fn queue_check(transaction: &Transaction, watch: &Watch, now: Timestamp) -> Result<()> {
    let Some(id) = &watch.subscription_id else { return Ok(()) };
    store::checks::queue(transaction, &watch.topic.source, id, now).await
}
