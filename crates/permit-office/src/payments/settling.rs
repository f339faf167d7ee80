//! Follows each attempt and each refund to its end, whether or not the citizen comes back.

use std::sync::LazyLock;

use jiff::Timestamp;
use lasthop_db::{Job, Next, Queue, Result, Schedule, Transaction, Work};

use super::{answers, handle::Payments, outflows, recovery, refunds};
use crate::{
    model::{ids::PaymentId, payment::PaymentState, settling::SettlingJob},
    store::{payments, queues},
};

/// This schedule never ends.
static LOOKS: LazyLock<Schedule> =
    LazyLock::new(|| Schedule::of(&[(10.0, 6), (60.0, 30), (900.0, u32::MAX)]));

pub struct Settling(Payments);

impl Settling {
    pub fn new(payments: Payments) -> Self {
        Self(payments)
    }

    async fn settle_attempt(&self, key: &PaymentId) -> Result<bool> {
        let payment = payments::find(&self.0.database, key).await?;
        let Some(payment) = payment.filter(|it| it.state != PaymentState::Succeeded) else {
            return Ok(true);
        };
        let state = answers::settle(&self.0, &payment).await?;
        Ok(state.is_some_and(|state| state != PaymentState::Unresolved))
    }
}

impl Work for Settling {
    const QUEUE: Queue = queues::SETTLING;

    type Loaded = ();
    /// Whether the job's subject is settled.
    type Report = bool;

    fn concurrency(&self, _lane: &str) -> u32 {
        4
    }

    async fn attempt(&self, job: &Job, (): (), _: Timestamp) -> Result<bool> {
        match SettlingJob::from_subject(&job.subject) {
            SettlingJob::Attempt(key) => self.settle_attempt(&key).await,
            SettlingJob::Refund(key) => refunds::send(&self.0, &key).await,
            SettlingJob::Outflows(key) => outflows::follow(&self.0, &key).await,
            SettlingJob::Recovery => recovery::recover(&self.0).await,
        }
    }

    /// An attempt has committed what it found, so only its job is left to change.
    async fn lock(&self, _: &Transaction, _: &[(&Job, &bool)]) -> Result<()> {
        Ok(())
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
