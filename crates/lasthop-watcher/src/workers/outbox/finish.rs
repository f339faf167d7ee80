//! The last stage: store what `model::attempt` makes of a batch of outcomes, under their leases.

use std::collections::HashMap;

use jiff::Timestamp;
use lasthop_channels::{Attempt, Outcome};
use lasthop_db::{Job, Next, Result, Schedule, Transaction};

use super::{
    claim::Skip,
    log::{self, Entry},
    metrics::Metrics,
    report::Report,
};
use crate::{
    ledger::Ledger,
    model::{
        attempt::{Circumstances, Decision, DeliveryUpdate, next_for_thread},
        delivery::Hold,
        ids::{AddressHash, NoticeId, ThreadId},
        outgoing::{Head, Outgoing},
        suppression::Suppression,
    },
    store::outbox::{self, Change},
};

pub struct Finish<'a> {
    pub transaction: &'a Transaction,
    pub ledger: &'a Ledger,
    pub retry: &'a Schedule,
    pub metrics: &'a Metrics,
    pub now: Timestamp,
}

impl Finish<'_> {
    pub async fn record(&self, batch: &[(&Job, &Report)]) -> Result<Vec<Next>> {
        let (mut waits, mut changes, mut tried) = (Vec::new(), Vec::new(), Vec::new());
        let mut notices = Vec::new();
        for &(job, report) in batch {
            waits.push(match report {
                Report::Skipped(Skip::NothingToSend) => None,
                Report::Skipped(Skip::Unwanted(leftover)) => {
                    notices.extend(self.end_leftovers(&leftover.thread).await?);
                    None
                }
                Report::Skipped(Skip::ToldToWait(time)) => Some(*time),
                Report::Skipped(Skip::QuietUntil(outgoing, time)) => {
                    let update = as_stored(outgoing).quiet_until(*time);
                    changes.push(Change {
                        outgoing,
                        update,
                        reason: update.hold.map(Hold::reason),
                    });
                    None
                }
                Report::Tried(outgoing, attempt) => {
                    let decision = self.decide(job, outgoing, attempt).await?;
                    let wait = decision.thread_waits_until;
                    tried.push((&**outgoing, attempt, decision));
                    wait
                }
            });
        }
        for (outgoing, _, Decision { outcome, update, .. }) in &tried {
            changes.push(Change { outgoing, update: *update, reason: outcome.reason() });
        }
        outbox::update_deliveries(self.transaction, &changes, self.now).await?;

        let mut entries = Vec::new();
        for (outgoing, attempt, decision) in tried {
            self.update_contact(outgoing, &decision.outcome, attempt).await?;
            notices.push(outgoing.notice_id);
            entries.push(Entry::of(outgoing, decision));
        }
        self.ledger.settle_all(self.transaction, notices).await?;
        let (metrics, now) = (self.metrics.clone(), self.now);
        self.transaction.after_commit(move || log::write(&entries, &metrics, now));
        self.next_for_threads(batch, waits).await
    }

    /// It looks again, now that the person is locked: a stop may have been undone meanwhile.
    async fn end_leftovers(&self, thread: &ThreadId) -> Result<Vec<NoticeId>> {
        match outbox::heads(self.transaction, &[thread.as_str()], self.now).await?.pop() {
            Some(Head::Leftover(first)) => outbox::end_leftovers(self.transaction, &first).await,
            _ => Ok(Vec::new()),
        }
    }

    async fn decide(&self, job: &Job, outgoing: &Outgoing, attempt: &Attempt) -> Result<Decision> {
        let circumstances = Circumstances {
            before: as_stored(outgoing),
            date: outgoing.date(),
            next_retry: self.retry.retry_at(outgoing.attempts, self.now),
            lane_is_down: job.lane_is_down,
            now: self.now,
        };
        let mut decision = circumstances.decide(&attempt.outcome);
        if decision.update.held_until.is_some() {
            // The deliveries of one thread are held together, so that they keep their order.
            let others = outbox::held_until(self.transaction, &outgoing.thread, self.now).await?;
            decision.update.held_until = others.or(decision.update.held_until);
        }
        Ok(decision)
    }

    async fn next_for_threads(
        &self,
        batch: &[(&Job, &Report)],
        waits: Vec<Option<Timestamp>>,
    ) -> Result<Vec<Next>> {
        let threads = Vec::from_iter(batch.iter().map(|(job, _)| job.subject.as_str()));
        let due_times = outbox::due_times(self.transaction, &threads).await?;
        let due_at: HashMap<_, _> = due_times.iter().map(|(id, at)| (id.as_str(), *at)).collect();
        let next = |(thread, wait): (&str, _)| next_for_thread(wait, due_at[thread], self.now);
        Ok(threads.into_iter().zip(waits).map(next).collect())
    }

    async fn update_contact(
        &self,
        Outgoing { contact_id, address, .. }: &Outgoing,
        outcome: &Outcome,
        attempt: &Attempt,
    ) -> Result<()> {
        let transaction = self.transaction;
        if let Some((suppression, reason)) = Suppression::after(outcome) {
            return self
                .ledger
                .suppress(transaction, &AddressHash::of(address), suppression, reason)
                .await;
        }
        match (outcome, attempt.other_key) {
            (Outcome::Retry { not_before: Some(time), .. }, _) => {
                outbox::set_not_before(transaction, contact_id, *time).await
            }
            (_, Some(key)) => outbox::set_key(transaction, contact_id, key).await,
            _ => Ok(()),
        }
    }
}

fn as_stored(outgoing: &Outgoing) -> DeliveryUpdate {
    DeliveryUpdate::queued(outgoing.attempts, outgoing.retry_at)
}
