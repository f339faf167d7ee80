//! What the outcome of an attempt does to its delivery, its thread, its contact and its lane.

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::{Outcome, Scope};
use lasthop_db::{Health, Next};

use super::delivery::{DeliveryState, Hold};

/// While our own set-up is wrong, the wait grows with the delivery's age, between these.
const SHORTEST_HOLD: SignedDuration = SignedDuration::from_secs(8);
const LONGEST_HOLD: SignedDuration = SignedDuration::from_mins(10);
const LONGEST_WAIT_IN_DOUBT: SignedDuration = SignedDuration::from_secs(10);

/// The part of a delivery's row that the outbox changes.
#[derive(Clone, Copy)]
pub struct DeliveryUpdate {
    pub state: DeliveryState,
    pub attempts: u32,
    /// When the schedule has the next attempt. A probe before then is not counted.
    pub retry_at: Option<Timestamp>,
    /// Until then the delivery waits, and later deliveries may pass it.
    pub held_until: Option<Timestamp>,
    pub hold: Option<Hold>,
    /// Whether the last attempt met a fault in our own set-up.
    pub is_misconfigured: bool,
}

/// All that bears on an outcome, as of the time when the outcome is recorded.
pub struct Circumstances {
    pub before: DeliveryUpdate,
    /// Of the notice or the reminder.
    pub date: Timestamp,
    /// When the schedule would retry after one more failure. `None` if no retries are left.
    pub next_retry: Option<Timestamp>,
    pub lane_is_down: bool,
    pub now: Timestamp,
}

pub struct Decision {
    /// The outcome to count and log, which may differ from the one that the channel gave.
    pub outcome: Outcome,
    pub update: DeliveryUpdate,
    /// Until then nothing in the thread is tried.
    pub thread_waits_until: Option<Timestamp>,
}

impl DeliveryUpdate {
    pub fn queued(attempts: u32, retry_at: Option<Timestamp>) -> Self {
        let state = DeliveryState::Queued;
        Self { state, attempts, retry_at, held_until: None, hold: None, is_misconfigured: false }
    }

    pub fn quiet_until(self, time: Timestamp) -> Self {
        Self { held_until: Some(time), hold: Some(Hold::Quiet), ..self }
    }

    /// Counts an attempt that leaves the delivery in `state`.
    fn counted(self, state: DeliveryState) -> Self {
        Self { state, attempts: self.attempts + 1, ..self }
    }
}

impl Circumstances {
    pub fn decide(&self, outcome: &Outcome) -> Decision {
        let (before, now) = (self.before, self.now);
        let outcome = match outcome {
            // Our relay has been down, or has deferred us, for the whole retry schedule. That
            // points to our set-up, so the delivery is held instead of failed.
            Outcome::Retry { reason, scope, is_ours: true, .. }
                if self.after_failure().state == DeliveryState::Failed =>
            {
                Outcome::Misconfigured { reason: reason.clone(), scope: *scope }
            }
            other => other.clone(),
        };
        let misconfigured = DeliveryUpdate { is_misconfigured: true, ..before };
        let (update, wait) = match outcome {
            Outcome::Sent => (before.counted(DeliveryState::Sent), None),
            Outcome::Refused(_) | Outcome::Dead(_) | Outcome::Unsubscribed(_) => {
                (before.counted(DeliveryState::Failed), None)
            }
            Outcome::Retry { not_before, scope, .. } => {
                let update = self.after_failure();
                // In an outage the delivery stays due, and so goes out as soon as a probe gets
                // through.
                let latest = match scope {
                    Scope::Destination if self.lane_is_down => now,
                    Scope::Unclear if self.lane_is_down => now + LONGEST_WAIT_IN_DOUBT,
                    _ => Timestamp::MAX,
                };
                (update, update.retry_at.min(Some(latest)).max(not_before))
            }
            Outcome::Misconfigured { scope: Scope::Destination, .. } => (misconfigured, Some(now)),
            Outcome::Misconfigured { .. } => {
                let hold = (now.duration_since(self.date) / 10).clamp(SHORTEST_HOLD, LONGEST_HOLD);
                (DeliveryUpdate { held_until: Some(now + hold), ..misconfigured }, None)
            }
        };
        let thread_waits_until = wait.filter(|_| update.state == DeliveryState::Queued);
        Decision { outcome, update, thread_waits_until }
    }

    fn after_failure(&self) -> DeliveryUpdate {
        let (before, retry_at) = (self.before, self.next_retry);
        if before.retry_at.is_some_and(|time| self.now < time) {
            return before;
        }
        let state = if retry_at.is_some() { DeliveryState::Queued } else { DeliveryState::Failed };
        DeliveryUpdate { retry_at, ..before.counted(state) }
    }
}

/// What an outcome shows of the relay or push service.
pub fn lane_health(outcome: &Outcome) -> Health {
    match (outcome, outcome.scope()) {
        (_, Scope::Destination) => Health::Down,
        (&Outcome::Retry { not_before, .. }, Scope::Unclear) => Health::Doubtful { not_before },
        (_, Scope::Unclear) => Health::Doubtful { not_before: None },
        // The message did not get as far as the network.
        (Outcome::Misconfigured { .. }, Scope::Message) => Health::Unknown,
        (_, Scope::Message) => Health::Up,
    }
}

/// When a thread's job runs again. `due_at` is `None` if nothing is queued in the thread.
pub fn next_for_thread(
    waits_until: Option<Timestamp>,
    due_at: Option<Timestamp>,
    now: Timestamp,
) -> Next {
    match (waits_until, due_at) {
        (_, None) => Next::Done,
        (Some(time), _) => Next::Retry(time),
        (None, Some(time)) if time > now => Next::Retry(time),
        (None, Some(_)) => Next::Continue,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::constant(second, 0)
    }

    /// Three attempts have failed, and the schedule has the fourth at second 100.
    fn at_second(now: i64, next_retry: Option<i64>) -> Circumstances {
        let (before, next_retry) = (DeliveryUpdate::queued(3, Some(at(100))), next_retry.map(at));
        Circumstances { before, date: at(0), next_retry, lane_is_down: false, now: at(now) }
    }

    fn failure(scope: Scope, is_ours: bool) -> Outcome {
        Outcome::Retry { reason: "no answer".into(), scope, not_before: None, is_ours }
    }

    #[test]
    fn a_failure_uses_up_a_retry_unless_it_was_a_probe_ahead_of_the_schedule() {
        for (now, attempts, retry_at) in [(99, 3, 100), (100, 4, 160)] {
            let decision = at_second(now, Some(160)).decide(&failure(Scope::Message, false));
            assert_eq!(decision.update.attempts, attempts);
            assert_eq!(decision.thread_waits_until, Some(at(retry_at)));
        }
    }

    #[test]
    fn in_an_outage_a_delivery_stays_due() {
        let outage = Circumstances { lane_is_down: true, ..at_second(100, Some(160)) };
        let waits_until = |scope| outage.decide(&failure(scope, true)).thread_waits_until;
        assert_eq!(waits_until(Scope::Destination), Some(at(100)));
        assert_eq!(waits_until(Scope::Unclear), Some(at(110)));
    }

    #[test]
    fn a_fault_of_our_relay_never_fails_a_delivery_whenever_the_last_retry_falls_due() {
        for (now, is_misconfigured) in [(99, false), (100, true), (101, true)] {
            let Decision { update, .. } =
                at_second(now, None).decide(&failure(Scope::Destination, true));
            assert!(update.state == DeliveryState::Queued, "at {now}");
            assert_eq!((update.attempts, update.is_misconfigured), (3, is_misconfigured));
        }
    }

    #[test]
    fn any_other_fault_fails_it_at_the_end_of_the_schedule() {
        let decision = at_second(100, None).decide(&failure(Scope::Destination, false));
        assert!(decision.update.state == DeliveryState::Failed);
        assert_eq!(decision.thread_waits_until, None);
    }

    #[test]
    fn a_message_that_our_set_up_stops_is_held_for_a_tenth_of_its_age_within_limits() {
        for (now, until) in [(10, 18), (1000, 1100), (90_000, 90_600)] {
            let decision = at_second(now, None).decide(&Outcome::unwritable("no profile".into()));
            assert_eq!(decision.update.held_until, Some(at(until)));
            assert_eq!(decision.thread_waits_until, None);
        }
    }
}
