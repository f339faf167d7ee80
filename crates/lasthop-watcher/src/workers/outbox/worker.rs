//! Runs the stages for the jobs, whose subjects are threads.

use std::{sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::{Attempt, Outcome, Senders};
use lasthop_db::{Database, Health, Job, Next, Queue, Result, Schedule, Transaction, Work};
use lasthop_serve::public_url::PublicUrl;

use super::{
    claim::{self, Claim, claim},
    compose::Draft,
    finish::Finish,
    metrics::Metrics,
    paying,
    report::{self, Report},
};
use crate::{
    ledger::Ledger,
    model::{
        attempt::lane_health,
        outgoing::{Head, Outgoing},
    },
    store::queues,
    workers::push_keys::PushKeys,
};

pub struct Outbox {
    pub database: Arc<Database>,
    pub ledger: Ledger,
    pub senders: Senders,
    pub push_keys: PushKeys,
    pub public_url: PublicUrl,
    pub retry: Schedule,
    pub metrics: Metrics,
}

impl Work for Outbox {
    const QUEUE: Queue = queues::DELIVERIES;
    /// As long as a relay may take over a message, and less than systemd waits.
    const GRACE: Duration = Duration::from_secs(75);
    const MOST_AHEAD: usize = 128;

    type Loaded = Option<Head>;
    type Report = Report;

    fn concurrency(&self, lane: &str) -> u32 {
        self.senders.limits(lane).map_or(1, |limits| limits.concurrency.get().into())
    }

    fn spacing(&self, lane: &str) -> Option<SignedDuration> {
        self.senders.limits(lane)?.spacing
    }

    async fn load(&self, jobs: &[Job], now: Timestamp) -> Result<Vec<Self::Loaded>> {
        claim::load(&self.database, jobs, now).await
    }

    async fn attempt(&self, _: &Job, next: Self::Loaded, now: Timestamp) -> Result<Report> {
        Ok(match claim(next, &self.ledger.profiles, now) {
            Claim::Skip(skip) => Report::Skipped(skip),
            Claim::Send(outgoing) => {
                let attempt =
                    match self.senders.limits(&outgoing.address.lane()).and_then(|it| it.ration) {
                        Some(ration) => {
                            Box::pin(paying::within(
                                ration,
                                &self.database,
                                &outgoing,
                                self.send(&outgoing, now),
                                now,
                            ))
                            .await?
                        }
                        None => self.send(&outgoing, now).await?,
                    };
                Report::Tried(outgoing, attempt)
            }
        })
    }

    fn health(&self, report: &Report) -> Health {
        match report {
            Report::Skipped(_) => Health::Unknown,
            Report::Tried(_, attempt) => lane_health(&attempt.outcome),
        }
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &Report)]) -> Result<()> {
        report::lock(transaction, batch).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Report)],
    ) -> Result<Vec<bool>> {
        report::lock_free(transaction, batch).await
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Report,
        now: Timestamp,
    ) -> Result<Next> {
        Ok(self.record_all(transaction, &[(job, report)], now).await?[0])
    }

    async fn record_all(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Report)],
        now: Timestamp,
    ) -> Result<Vec<Next>> {
        let Self { ledger, retry, metrics, .. } = self;
        Finish { transaction, ledger, retry, metrics, now }.record(batch).await
    }
}

impl Outbox {
    async fn send(&self, outgoing: &Outgoing, now: Timestamp) -> Result<Attempt> {
        let Ledger { profiles, signer, .. } = &self.ledger;
        match Draft::new(outgoing, profiles, signer, &self.public_url) {
            Ok(draft) => {
                self.senders
                    .send(&outgoing.address, &draft, outgoing.key, &self.push_keys, now)
                    .await
            }
            Err(fault) => Ok(Outcome::unwritable(format!("{fault:#}")).into()),
        }
    }
}
