//! One process of the watcher, with the real workers. They can be frozen after an attempt and
//! before recording it. Dropping a frozen node is a crash, and thawing a node late is an expired
//! lease.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Health, Job, Next, Queue, Result, Transaction, Work, Worker};
use tokio::sync::watch;

use crate::{
    app::{parts::Parts, wiring},
    watching::{Checks, Sources, queue_due_checks},
    workers::outbox::Outbox,
};

pub struct Node {
    database: Arc<Database>,
    sources: Sources,
    clock: Clock,
    checks: Worker<Freezable<Checks>>,
    outbox: Worker<Freezable<Outbox>>,
    /// While the node is frozen, how many attempts are waiting to be recorded.
    frozen: watch::Sender<Option<usize>>,
}

impl Node {
    pub fn start(parts: &Parts) -> Self {
        let (Parts { channels, lasting, .. }, frozen) = (parts, watch::Sender::new(None));
        let (database, clock) = (&lasting.database, &lasting.clock);
        let outbox = Freezable(wiring::outbox(parts, channels.open().unwrap()), frozen.clone());
        let checks = Freezable(wiring::checks(parts), frozen.clone());
        Self {
            database: database.clone(),
            sources: parts.sources.clone(),
            clock: clock.clone(),
            checks: Worker::new(checks, database.clone(), clock.clone()),
            outbox: Worker::new(outbox, database.clone(), clock.clone()),
            frozen,
        }
    }

    /// Runs each job that is due, and says whether there was any.
    pub async fn work(&mut self) -> bool {
        let now = self.clock.now();
        queue_due_checks(&self.database, &self.sources, now).await.unwrap();
        self.checks.step(now).await.unwrap();
        let checked = self.checks.in_flight();
        self.checks.settle().await;
        self.outbox.step(now).await.unwrap();
        let sent = self.outbox.in_flight();
        self.outbox.settle().await;
        checked + sent > 0
    }

    pub async fn freeze_at_work(&mut self) {
        let now = self.clock.now();
        self.frozen.send_replace(Some(0));
        queue_due_checks(&self.database, &self.sources, now).await.unwrap();
        self.checks.step(now).await.unwrap();
        self.until_all_are_frozen().await;
        self.outbox.step(now).await.unwrap();
        self.until_all_are_frozen().await;
    }

    async fn until_all_are_frozen(&self) {
        let all = Some(self.checks.in_flight() + self.outbox.in_flight());
        self.frozen.subscribe().wait_for(|frozen| *frozen == all).await.unwrap();
    }

    pub async fn thaw(mut self) {
        self.frozen.send_replace(None);
        self.checks.settle().await;
        self.outbox.settle().await;
    }
}

struct Freezable<W>(W, watch::Sender<Option<usize>>);

impl<W: Work> Work for Freezable<W> {
    const QUEUE: Queue = W::QUEUE;
    const ONLY_LOOKS: bool = W::ONLY_LOOKS;

    type Loaded = W::Loaded;
    type Report = W::Report;

    fn concurrency(&self, lane: &str) -> u32 {
        self.0.concurrency(lane)
    }

    async fn load(&self, jobs: &[Job], now: Timestamp) -> Result<Vec<W::Loaded>> {
        self.0.load(jobs, now).await
    }

    async fn attempt(&self, job: &Job, loaded: W::Loaded, now: Timestamp) -> Result<W::Report> {
        let report = self.0.attempt(job, loaded, now).await;
        self.1.send_modify(|frozen| *frozen = frozen.map(|count| count + 1));
        self.1.subscribe().wait_for(Option::is_none).await.unwrap();
        report
    }

    fn health(&self, report: &W::Report) -> Health {
        self.0.health(report)
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &W::Report)]) -> Result<()> {
        self.0.lock(transaction, batch).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &W::Report)],
    ) -> Result<Vec<bool>> {
        self.0.lock_free(transaction, batch).await
    }

    async fn record_all(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &W::Report)],
        now: Timestamp,
    ) -> Result<Vec<Next>> {
        self.0.record_all(transaction, batch, now).await
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &W::Report,
        now: Timestamp,
    ) -> Result<Next> {
        self.0.record(transaction, job, report, now).await
    }
}
