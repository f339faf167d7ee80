//! The handle for changing watches, and the check that follows each change.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Result, Transaction};

use crate::{
    ledger::Ledger,
    model::watch::Watch,
    store,
    watching::{grants::Grants, sources::Sources, vault::Vault},
};

#[derive(Clone)]
pub struct Watches {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub grants: Grants,
    pub ledger: Ledger,
    pub most_per_person: u32,
}

pub async fn queue_check(transaction: &Transaction, watch: &Watch, now: Timestamp) -> Result<()> {
    queue_checks(transaction, &[watch], now).await
}

/// Of the watches' subscriptions, where they have one. The caller has locked those.
pub async fn queue_checks(
    transaction: &Transaction,
    watches: &[&Watch],
    now: Timestamp,
) -> Result<()> {
    let mut checks = Vec::new();
    for Watch { topic, subscription_id, .. } in watches {
        checks.extend(subscription_id.as_ref().map(|id| (&topic.source, id, now)));
    }
    store::checks::queue_all(transaction, &checks).await
}
