//! The last hop: send a delivery outside any transaction, and act on the outcome.

mod outgoing;
mod sending;

use std::{sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::{Outcome, Scope, email::Mailer};
use lasthop_db::{Health, Job, Next, Queue, Result, Transaction, Work};
use outgoing::{Outgoing, Progress};
use sending::Attempt;

use crate::{
    contacts::{self, Address, EMAIL_LANE},
    deliveries::{self, DeliveryState},
    followups::holds::Hold,
    notices::Kind,
    suppressions::Suppression,
    watcher::Watcher,
};

/// While our own set-up is wrong, the wait grows with the delivery's age, between these.
const SHORTEST_HOLD: SignedDuration = SignedDuration::from_secs(8);
const LONGEST_HOLD: SignedDuration = SignedDuration::from_mins(10);
const LONGEST_WAIT_IN_DOUBT: SignedDuration = SignedDuration::from_secs(10);

pub struct Outbox {
    pub watcher: Arc<Watcher>,
    pub mailer: Mailer,
}

pub enum Report {
    /// What was queued has been cancelled since, or is held.
    NothingToSend,
    ToldToWait(Timestamp),
    QuietUntil(Box<Outgoing>, Timestamp),
    Tried(Box<Attempt>),
}

impl Work for Outbox {
    const QUEUE: Queue = Queue("deliveries");
    /// As long as a relay may take over a message, and less than systemd waits.
    const GRACE: Duration = Duration::from_secs(75);
    const MOST_AHEAD: usize = 128;

    type Report = Report;

    fn concurrency(&self, lane: &str) -> u32 {
        let settings = &self.watcher.settings;
        if lane == EMAIL_LANE { settings.email.connections } else { settings.push.concurrency }
            .get()
            .into()
    }

    fn spacing(&self, lane: &str) -> Option<SignedDuration> {
        self.watcher.settings.email.spacing().filter(|_| lane == EMAIL_LANE)
    }

    async fn attempt(&self, job: &Job, now: Timestamp) -> Result<Report> {
        Ok(match Outgoing::next_of(&self.watcher.database, &job.subject, now).await? {
            None => Report::NothingToSend,
            Some(Outgoing { not_before: Some(time), .. }) if now < time => Report::ToldToWait(time),
            Some(outgoing) => match self.quiet_until(&outgoing, now) {
                Some(time) => Report::QuietUntil(Box::new(outgoing), time),
                None => {
                    let attempt = self.send(outgoing, now).await?;
                    Report::Tried(Box::new(self.hold_if_it_lasts(attempt, now)))
                }
            },
        })
    }

    fn health(&self, report: &Report) -> Health {
        let Report::Tried(attempt) = report else { return Health::Unknown };
        match (&attempt.outcome, attempt.outcome.scope()) {
            (_, Scope::Destination) => Health::Down,
            (&Outcome::Retry { not_before, .. }, Scope::Unclear) => Health::Doubtful { not_before },
            (_, Scope::Unclear) => Health::Doubtful { not_before: None },
            // It did not get as far as the network.
            (Outcome::Misconfigured { .. }, Scope::Message) => Health::Unknown,
            (_, Scope::Message) => Health::Up,
        }
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Report,
        now: Timestamp,
    ) -> Result<Next> {
        let retry_at = match report {
            Report::NothingToSend => None,
            Report::ToldToWait(time) => Some(*time),
            Report::QuietUntil(outgoing, time) => {
                let (held_until, hold) = (Some(*time), Some(Hold::Quiet));
                let progress = Progress { held_until, hold, ..outgoing.progress };
                outgoing.update(transaction, progress, hold.map(Hold::reason), now).await?;
                None
            }
            Report::Tried(attempt) => self.record_attempt(transaction, job, attempt, now).await?,
        };
        Ok(match (retry_at, deliveries::due_at(transaction, &job.subject).await?) {
            (_, None) => Next::Done,
            (Some(time), _) => Next::Retry(time),
            (None, Some(time)) if time > now => Next::Retry(time),
            (None, Some(_)) => Next::Continue,
        })
    }
}

impl Outbox {
    /// Quiet hours hold pushes and reminders. A first mail wakes nobody, and someone is waiting
    /// for a test or a request to approve.
    fn quiet_until(&self, outgoing: &Outgoing, now: Timestamp) -> Option<Timestamp> {
        let Outgoing { content, person, address, reminder, .. } = outgoing;
        let disturbs = matches!(address, Address::Push(_)) || *reminder > 0;
        let usual = || self.watcher.profile_for(content).ok()?.rules.quiet_hours;
        let hours = person
            .quiet_hours
            .or_else(usual)
            .filter(|_| disturbs && !matches!(content.kind, Kind::Test | Kind::Approval));
        hours?.end(now, &person.zone()?)
    }

    /// A relay that is away or puts us off to the end of the schedule has no passing fault.
    fn hold_if_it_lasts(&self, attempt: Attempt, now: Timestamp) -> Attempt {
        let is_last =
            || self.after_failure(attempt.outgoing.progress, now).state == DeliveryState::Failed;
        match &attempt.outcome {
            Outcome::Retry { reason, scope, is_ours: true, .. } if is_last() => {
                let outcome = Outcome::Misconfigured { reason: reason.clone(), scope: *scope };
                Attempt { outcome, ..attempt }
            }
            _ => attempt,
        }
    }

    /// Gives the time until which the whole thread waits, if it does.
    async fn record_attempt(
        &self,
        transaction: &Transaction,
        job: &Job,
        Attempt { outgoing, outcome, other_push_key }: &Attempt,
        now: Timestamp,
    ) -> Result<Option<Timestamp>> {
        let is_misconfigured = matches!(outcome, Outcome::Misconfigured { .. });
        let before = Progress { is_misconfigured, ..outgoing.progress };
        let ended = |state| Progress { state, attempts: before.attempts + 1, ..before };

        let (progress, retry_at) = match outcome {
            Outcome::Sent => (ended(DeliveryState::Sent), None),
            Outcome::Refused(_) | Outcome::Dead(_) => (ended(DeliveryState::Failed), None),
            Outcome::Retry { not_before, scope, .. } => {
                let progress = self.after_failure(before, now);
                // In an outage it stays due, and so goes out the moment that a probe gets through.
                let latest = match scope {
                    Scope::Destination if job.lane_is_down => now,
                    Scope::Unclear if job.lane_is_down => now + LONGEST_WAIT_IN_DOUBT,
                    _ => Timestamp::MAX,
                };
                (progress, progress.retry_at.min(Some(latest)).max(*not_before))
            }
            Outcome::Misconfigured { scope: Scope::Destination, .. } => (before, Some(now)),
            Outcome::Misconfigured { .. } => {
                let hold =
                    (now.duration_since(outgoing.date) / 10).clamp(SHORTEST_HOLD, LONGEST_HOLD);
                // Those of one thread are held together, so that they keep their order.
                let others = deliveries::held_until(transaction, &job.subject, now).await?;
                (Progress { held_until: others.or(Some(now + hold)), ..before }, None)
            }
        };
        outgoing.update(transaction, progress, outcome.reason(), now).await?;
        match (outcome, other_push_key) {
            (Outcome::Dead(reason), _) => {
                let identity = outgoing.address.identity();
                self.watcher.suppress(transaction, &identity, Suppression::Dead, reason).await?;
            }
            (Outcome::Retry { not_before: Some(time), .. }, _) => {
                contacts::leave_alone_until(transaction, &outgoing.contact_id, *time).await?;
            }
            (_, Some(key)) => {
                contacts::set_push_key(transaction, &outgoing.contact_id, *key).await?
            }
            _ => {}
        }
        self.watcher.settle(transaction, outgoing.notice_id).await?;
        self.watcher.metrics.count(outgoing.address.kind(), outcome, outgoing.due_at, now);
        log(outgoing, progress.state, outcome);
        Ok(retry_at.filter(|_| progress.state == DeliveryState::Queued))
    }

    fn after_failure(&self, before: Progress, now: Timestamp) -> Progress {
        if before.retry_at.is_some_and(|time| now < time) {
            return before;
        }
        let retry_at = self.watcher.settings.deliveries.retry.retry_at(before.attempts, now);
        let state = if retry_at.is_some() { DeliveryState::Queued } else { DeliveryState::Failed };
        Progress { state, attempts: before.attempts + 1, retry_at, ..before }
    }
}

fn log(outgoing: &Outgoing, state: DeliveryState, outcome: &Outcome) {
    let (notice, contact, kind) =
        (outgoing.notice_id, &outgoing.contact_id, outgoing.address.kind());
    let reason = outcome.reason();
    // A direct notice has the host's own key there, which may say who it is for.
    let event = (outgoing.content.kind == Kind::Event).then_some(&*outgoing.event_id);
    match (state, outcome) {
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
