//! The last stage: store what `model::attempt` makes of the outcome, while the lease still holds.

use jiff::Timestamp;
use lasthop_channels::{Attempt, Outcome};
use lasthop_db::{Job, Next, Result, Schedule, Transaction};

use super::{claim::Skip, metrics::Metrics};
use crate::{
    ledger::Ledger,
    model::{
        attempt::{Circumstances, Decision, DeliveryUpdate, next_for_thread},
        delivery::{DeliveryState, Hold},
        ids::{AddressHash, ThreadId},
        notice::NoticeKind,
        outgoing::Outgoing,
        suppression::Suppression,
    },
    store::{deliveries, outbox},
};

pub enum Report {
    Skipped(Skip),
    Tried(Box<Outgoing>, Attempt),
}

pub struct Finish<'a> {
    pub transaction: &'a Transaction,
    pub ledger: &'a Ledger,
    pub retry: &'a Schedule,
    pub metrics: &'a Metrics,
    pub now: Timestamp,
}

impl Finish<'_> {
    pub async fn record(&self, job: &Job, report: &Report) -> Result<Next> {
        let (transaction, now) = (self.transaction, self.now);
        let thread = ThreadId::from(job.subject.as_str());
        let waits_until = match report {
            Report::Skipped(Skip::NothingToSend) => None,
            Report::Skipped(Skip::ToldToWait(time)) => Some(*time),
            Report::Skipped(Skip::QuietUntil(outgoing, time)) => {
                let update = as_stored(outgoing).quiet_until(*time);
                let reason = update.hold.map(Hold::reason);
                outbox::update_delivery(transaction, outgoing, update, reason, now).await?;
                None
            }
            Report::Tried(outgoing, attempt) => {
                let circumstances = Circumstances {
                    before: as_stored(outgoing),
                    date: outgoing.date(),
                    next_retry: self.retry.retry_at(outgoing.attempts, now),
                    lane_is_down: job.lane_is_down,
                    now,
                };
                let decision = circumstances.decide(&attempt.outcome);
                self.update_delivery(&thread, outgoing, &decision).await?;
                self.update_contact(outgoing, &decision.outcome, attempt).await?;
                self.ledger.settle(transaction, outgoing.notice_id).await?;
                self.metrics.count(
                    outgoing.address.kind(),
                    &decision.outcome,
                    outgoing.due_at,
                    now,
                );
                log(outgoing, &decision);
                decision.thread_waits_until
            }
        };
        Ok(next_for_thread(waits_until, deliveries::due_at(transaction, &thread).await?, now))
    }

    async fn update_delivery(
        &self,
        thread: &ThreadId,
        outgoing: &Outgoing,
        decision: &Decision,
    ) -> Result<()> {
        let (transaction, mut update) = (self.transaction, decision.update);
        if update.held_until.is_some() {
            // The deliveries of one thread are held together, so that they keep their order.
            let others = outbox::held_until(transaction, thread, self.now).await?;
            update.held_until = others.or(update.held_until);
        }
        let reason = decision.outcome.reason();
        outbox::update_delivery(transaction, outgoing, update, reason, self.now).await
    }

    async fn update_contact(
        &self,
        Outgoing { contact_id, address, .. }: &Outgoing,
        outcome: &Outcome,
        attempt: &Attempt,
    ) -> Result<()> {
        let transaction = self.transaction;
        match (outcome, attempt.other_key) {
            (Outcome::Dead(reason), _) => {
                let address = AddressHash::of(address);
                self.ledger.suppress(transaction, &address, Suppression::Dead, reason).await
            }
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

fn log(outgoing: &Outgoing, Decision { outcome, update, .. }: &Decision) {
    let (notice, contact) = (outgoing.notice_id.0, outgoing.contact_id.as_str());
    let (kind, reason) = (outgoing.address.kind().name(), outcome.reason());
    // A direct notice has the host's own key there, which may say who it is for.
    let event = (outgoing.content.kind == NoticeKind::Event).then_some(&*outgoing.event_id);
    match (update.state, outcome) {
        (DeliveryState::Sent, _) => tracing::info!(event, notice, contact, kind, "sent"),
        (_, Outcome::Misconfigured { .. }) => {
            tracing::error!(event, notice, contact, kind, reason, "held until the set-up is mended")
        }
        (DeliveryState::Queued, _) => {
            tracing::warn!(
                event,
                notice,
                contact,
                kind,
                reason,
                "not sent yet, and will be retried"
            )
        }
        _ => tracing::warn!(event, notice, contact, kind, reason, "gave up on a delivery"),
    }
}
