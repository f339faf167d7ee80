//! Stores what came of a check, and when the next is due.

use std::collections::HashSet;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use crate::{
    model::{
        check_retry,
        ids::WatchId,
        source::Blame,
        subscription::Subscription,
        watch::{Watch, Way},
    },
    store::{self, checks::Outcome},
    watching::{reporting::Reporter, sources::SourceError, subscriptions::secrets, ways::Finding},
};

pub struct Checked {
    pub(super) subscription: Subscription,
    /// Those that the subscription had when the check began. A later watch gets a check of its own.
    pub(super) watches: HashSet<WatchId>,
    pub(super) began: Timestamp,
    /// `None` if the subscription had no watch, and was left.
    pub(super) finding: Option<Result<Finding, SourceError>>,
}

pub async fn record(
    transaction: &Transaction,
    reporter: &Reporter,
    checked: &Checked,
    now: Timestamp,
) -> Result<()> {
    let subscription @ Subscription { id, topic, .. } = &checked.subscription;
    let Some(finding) = &checked.finding else {
        // A watch that joined a moment ago keeps the subscription, and has queued a check of its own.
        return store::subscriptions::delete_if_unused(transaction, id).await;
    };
    let mut watches = store::watches::sharing(transaction, id).await?;
    watches.retain(|watch| checked.watches.contains(&watch.id));
    let fault = finding.as_ref().map_or_else(Some, |finding| finding.fallback_reason.as_ref());
    if let (Some(error), 0) = (fault, subscription.failures) {
        let (source, subscription) = (topic.source.as_str(), id.as_str());
        tracing::warn!(source, subscription, fault = error.brief(), "a check failed");
    }
    let failures = fault.map_or(0, |_| subscription.failures.saturating_add(1));
    let refresh_at = match finding {
        Ok(finding) => record_finding(transaction, reporter, checked, &watches, finding).await?,
        Err(error) => {
            let alarm_at = reporter
                .note_trouble(transaction, &topic.source, &watches, error, failures, now)
                .await?;
            retry_at(subscription, error, now).min(alarm_at.unwrap_or(Timestamp::MAX))
        }
    };
    for watch in &watches {
        reporter.warn_of_untold_gap(transaction, watch).await?;
    }
    if subscription.has_unsaved_cursor {
        store::subscriptions::save_cursor(transaction, subscription).await?;
    }
    if subscription.was_unattended && finding.is_ok() {
        store::attendance::clear_unattended(transaction, id).await?;
    }
    // A tool keeps its interval across a restart: it cannot have missed anything.
    let needs_check_at_start = !matches!(finding, Ok(Finding { way: Way::Tool, .. }));
    let outcome = Outcome {
        failures,
        refresh_at,
        checked_at: needs_check_at_start.then_some(now),
        polled_at: finding.is_ok().then_some(checked.began),
    };
    store::checks::save_outcome(transaction, subscription, outcome).await
}

/// Gives the time of the next check.
async fn record_finding(
    transaction: &Transaction,
    reporter: &Reporter,
    Checked { subscription, began, .. }: &Checked,
    watches: &[Watch],
    Finding { way, check_in, reading, fallback_reason }: &Finding,
) -> Result<Timestamp> {
    let remark = fallback_reason
        .as_ref()
        .map(|error| format!("by {way}, since a better way failed: {error}"));
    for watch in watches {
        reporter.note_health(transaction, watch, *way, remark.as_deref()).await?;
        if let Some(reading) = reading {
            reporter.report_reading(transaction, watch, reading).await?;
        }
    }
    if *way == Way::Webhook {
        secrets::drop_old_if_due(transaction, subscription, *began).await?;
    }
    let may_pass = fallback_reason.as_ref().filter(|error| error.blame() == Blame::Outage);
    let retry_at = may_pass.map(|error| retry_at(subscription, error, *began));
    Ok((*began + *check_in).min(retry_at.unwrap_or(Timestamp::MAX)))
}

fn retry_at(subscription: &Subscription, error: &SourceError, now: Timestamp) -> Timestamp {
    check_retry::retry_at(subscription, error.failure(), fastrand::f64(), now)
}
