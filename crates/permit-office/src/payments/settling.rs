//! Follows each attempt and each refund to its end, whether or not the citizen comes back.

use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use lasthop_db::{Job, Next, Queue, Result, Schedule, Transaction, Work, sql};

use super::{Payment, PaymentState, outside, recovery, refunds};
use crate::{Office, error::Error};

/// It never ends. A provider's webhook only brings the next look forward.
static LOOKS: LazyLock<Schedule> =
    LazyLock::new(|| Schedule::of(&[(10.0, 6), (60.0, 30), (900.0, u32::MAX)]));

pub struct Settling(pub Arc<Office>);

/// After a change to the application, which may have outdated its open attempt.
pub async fn recheck(
    transaction: &Transaction,
    application_id: &str,
    now: Timestamp,
) -> Result<()> {
    match Payment::unresolved(transaction, application_id).await? {
        Some(payment) => Settling::QUEUE.add(transaction, "payments", &payment.key, now).await,
        None => Ok(()),
    }
}

impl Office {
    /// A provider has news of the attempt or refund with this key, and perhaps of its charge.
    pub(crate) async fn look_again(&self, key: &str, charge_id: Option<&str>) -> Result<()> {
        let transaction = self.database.write().await?;
        sql("UPDATE payments SET charge_id = $1 WHERE idempotency_key = $2 AND charge_id IS NULL")
            .bind(charge_id)
            .bind(key)
            .run(&transaction)
            .await?;
        let lane = if key.starts_with(refunds::PREFIX) { "refunds" } else { "payments" };
        Settling::QUEUE.add(&transaction, lane, key, self.clock.now()).await?;
        transaction.commit().await
    }
}

impl Work for Settling {
    const QUEUE: Queue = Queue("settling");

    /// Whether it is settled.
    type Report = bool;

    fn concurrency(&self, _lane: &str) -> u32 {
        4
    }

    async fn attempt(&self, job: &Job, _: Timestamp) -> Result<bool> {
        if job.subject == recovery::JOB {
            return self.0.recover().await;
        }
        if let Some(key) = job.subject.strip_prefix(outside::JOB) {
            return self.0.follow_charge(key).await;
        }
        if job.subject.starts_with(refunds::PREFIX) {
            return self.0.send_refund(&job.subject).await;
        }
        let payment = Payment::find(&self.0.database, &job.subject).await?;
        let Some(payment) = payment.filter(|it| it.state != PaymentState::Succeeded) else {
            return Ok(true);
        };
        match self.0.settle(&payment).await {
            Ok(state) => Ok(state.is_some_and(|state| state != PaymentState::Unresolved)),
            Err(Error::Database(error)) => Err(error),
            Err(_) => Ok(false),
        }
    }

    async fn record(
        &self,
        _: &Transaction,
        job: &Job,
        is_settled: &bool,
        now: Timestamp,
    ) -> Result<Next> {
        Ok(LOOKS
            .retry_at(job.failures, now)
            .filter(|_| !is_settled)
            .map_or(Next::Done, Next::Retry))
    }
}
