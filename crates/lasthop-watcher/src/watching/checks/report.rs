//! What came of a check, and when the next is due.

use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard},
};

use jiff::Timestamp;

use crate::{
    model::{
        check_retry, gap,
        ids::{SubscriptionId, WatchId},
        round::{CheckResult, Round, Unfinished},
        source::Blame,
        subscription::Subscription,
        tool_result::{Kept, Memory, Snapshot},
        watch::{Watch, Way},
    },
    store::checks::Outcome,
    watching::{sources::SourceError, ways::Finding},
};

/// How many watches of one kind a check reads before it asks. Any more get the next check.
pub const MOST_NEWCOMERS: u32 = 128;

pub enum Report {
    /// The subscription is gone, has no watch, or rests because all its watches are paused.
    Unused(SubscriptionId),
    /// Its source is not known here yet.
    Early(SubscriptionId),
    Checked(Box<Checked>),
}

pub struct Checked {
    pub(super) id: SubscriptionId,
    /// `None` if the source was not asked, because a round was unfinished.
    pub(super) outcome: Option<Outcome>,
    pub(super) result: CheckResult,
    pub(super) round: Round,
    /// A tool's new value, to compare the next with.
    pub(super) snapshot: Option<Snapshot>,
    /// Whether the round has yet to reach the subscription's watches.
    pub(super) is_round_open: bool,
    /// Those that were unaccepted when the check began. A later watch gets a check of its own.
    pub(super) newcomers: Vec<WatchId>,
    /// How many of the subscription's requests for a check the result answers.
    pub(super) answers: i64,
    pub(super) needs_another: bool,
    picked: Mutex<Picked>,
}

/// The watches that one transaction has locked for a check.
#[derive(Default)]
pub(super) struct Picked {
    pub watches: BTreeSet<WatchId>,
    pub has_more: bool,
}

impl Report {
    pub(super) fn id(&self) -> &SubscriptionId {
        match self {
            Self::Unused(id) | Self::Early(id) => id,
            Self::Checked(checked) => &checked.id,
        }
    }

    pub(super) fn checked(&self) -> Option<&Checked> {
        match self {
            Self::Unused(_) | Self::Early(_) => None,
            Self::Checked(checked) => Some(checked),
        }
    }
}

impl Checked {
    /// `watches` are those that the check read.
    pub(super) fn new(
        subscription: Subscription,
        watches: &[Watch],
        mut finding: Result<Finding, SourceError>,
        began: Timestamp,
        now: Timestamp,
    ) -> Self {
        let fault = finding.as_ref().map_or_else(Some, |finding| finding.fallback_reason.as_ref());
        if let (Some(error), 0) = (fault, subscription.failures) {
            let (source, subscription) =
                (subscription.topic.source.as_str(), subscription.id.as_str());
            tracing::warn!(source, subscription, fault = error.brief(), "a check failed");
        }
        let failures = fault.map_or(0, |_| subscription.failures.saturating_add(1));
        let due_at = next_check_at(&subscription, &finding, began, now);
        let (memory, snapshot) = kept_after(&subscription, &mut finding);
        let result = result_of(finding, failures);

        let owes_warning = watches.iter().any(|watch| gap::is_deferred_warning_due(watch, now));
        let next = subscription.round.next(&result, owes_warning, now);
        let is_round_open = next.is_some();
        let round = Round { memory, ..next.unwrap_or_else(|| subscription.round.clone()) };
        let is_newcomer =
            |it: &&Watch| it.is_unaccepted() && (result.works() || it.round != round.number);
        let newcomers = Vec::from_iter(watches.iter().filter(is_newcomer).map(|it| it.id.clone()));
        let needs_another = result.works() && newcomers.len() >= MOST_NEWCOMERS as usize;

        let (id, answers) =
            (subscription.id.clone(), subscription.requests - i64::from(needs_another));
        let outcome = Some(Outcome {
            subscription,
            failures,
            refresh_at: due_at.min(round.alarm_at.unwrap_or(Timestamp::MAX)),
            // A tool keeps its interval across a restart: it cannot have missed anything.
            needs_check_at_start: !matches!(result, CheckResult::Works { way: Way::Tool, .. }),
            polled_at: result.works().then_some(began),
        });
        let picked = Mutex::default();
        Self {
            id,
            outcome,
            result,
            round,
            snapshot,
            is_round_open,
            newcomers,
            answers,
            needs_another,
            picked,
        }
    }

    /// Goes on with a round, in place of a check. One that was asked for meanwhile follows it.
    pub(super) fn resuming(
        subscription: Subscription,
        Unfinished { result, answers }: Unfinished,
    ) -> Self {
        Self {
            id: subscription.id,
            outcome: None,
            result,
            round: subscription.round,
            snapshot: None,
            is_round_open: true,
            newcomers: Vec::new(),
            answers,
            needs_another: subscription.requests != answers,
            picked: Mutex::default(),
        }
    }

    pub(super) fn picked(&self) -> MutexGuard<'_, Picked> {
        self.picked.lock().expect("never poisoned")
    }
}

/// Whatever changes these also starts a round, and they are stored with it.
fn kept_after(
    subscription: &Subscription,
    finding: &mut Result<Finding, SourceError>,
) -> (Option<Memory>, Option<Snapshot>) {
    if let Some(Kept { memory, snapshot }) = finding.as_mut().ok().and_then(|it| it.kept.take()) {
        return (Some(memory), snapshot);
    }
    let mut memory = subscription.round.memory.clone();
    if let Some(memory) = &mut memory {
        memory.is_in_doubt = matches!(finding, Err(SourceError::Doubtful(_)));
    }
    (memory, None)
}

fn result_of(finding: Result<Finding, SourceError>, failures: u32) -> CheckResult {
    match finding {
        Ok(Finding { way, reading, fallback_reason, .. }) => {
            let remark = fallback_reason
                .map(|error| format!("by {way}, since a better way failed: {error}"));
            CheckResult::Works { way, remark, reading }
        }
        Err(error) => {
            CheckResult::Fails { blame: error.blame(), failures, reason: error.to_string() }
        }
    }
}

fn next_check_at(
    subscription: &Subscription,
    finding: &Result<Finding, SourceError>,
    began: Timestamp,
    now: Timestamp,
) -> Timestamp {
    let retry_at = |error: &SourceError, from| {
        check_retry::retry_at(subscription, error.failure(), fastrand::f64(), from)
    };
    match finding {
        Ok(Finding { check_in, fallback_reason, .. }) => {
            let may_pass = fallback_reason.as_ref().filter(|error| error.blame() == Blame::Outage);
            (began + *check_in).min(may_pass.map_or(Timestamp::MAX, |error| retry_at(error, began)))
        }
        Err(error) => retry_at(error, now),
    }
}
