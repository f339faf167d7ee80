//! Ends the wait of deliveries that are held on purpose: behind another channel, or in quiet hours.

use jiff::Timestamp;
use lasthop_db::{NewJob, Result, Transaction};

use crate::{
    model::{ids::NoticeId, person::PersonId},
    store::{
        holds::{self, Released},
        queues::DELIVERIES,
    },
};

/// For a person whose quiet hours have changed. The outbox holds each delivery again if the new
/// hours still cover it.
pub async fn reconsider_quiet_hours(
    transaction: &Transaction,
    person: &PersonId,
    now: Timestamp,
) -> Result<()> {
    wake(transaction, holds::release_quiet(transaction, person, now).await?, now).await
}

/// Lets a notice's held deliveries go if every delivery that goes first has failed, even if only once.
pub(super) async fn escalate_if_failed(
    transaction: &Transaction,
    notices: &[NoticeId],
    now: Timestamp,
) -> Result<()> {
    wake(transaction, holds::release_escalations(transaction, notices, now).await?, now).await
}

async fn wake(transaction: &Transaction, released: Vec<Released>, now: Timestamp) -> Result<()> {
    let job = |Released { thread, address }| NewJob {
        lane: address.lane().to_string(),
        subject: thread.to_string(),
        due_at: now,
    };
    DELIVERIES.add_all(transaction, released.into_iter().map(job).collect()).await
}
