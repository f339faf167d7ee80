//! The queue of payments and refunds to follow.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use crate::{model::settling::SettlingJob, store::queues::SETTLING};

pub async fn schedule(transaction: &Transaction, job: &SettlingJob, at: Timestamp) -> Result<()> {
    SETTLING.add(transaction, job.lane(), &job.subject(), at).await
}
