//! One check of one subscription: ask the source, record what came of it, and say when the next
//! is due.

use std::{collections::HashSet, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Job, Next, Queue, Result, Transaction, Work, sql};

use super::Subscription;
use crate::{
    client::{Blame, SourceError},
    sources::Source,
    watcher::Watcher,
    watches::{self, Trouble, Watch},
    ways::{Check, Fault, Finding, Way},
};

pub struct Checks(pub Arc<Watcher>);

pub struct Checked {
    subscription: Subscription,
    /// The watches that it had when the check began. A later one gets a check of its own.
    watches: HashSet<String>,
    began: Timestamp,
    /// `None` if it had no watch, and was left.
    finding: Option<Result<Finding, SourceError>>,
}

impl Checks {
    async fn ask(
        &self,
        source: &Source,
        subscription: &mut Subscription,
        watches: &[Watch],
    ) -> Result<Option<Finding>, Fault> {
        let (watcher, sealed) = (&self.0, subscription.sealed_token.as_ref());
        let token = sealed.map(|it| watcher.vault.unseal(it, &subscription.id)).transpose()?;
        if let (Some(cause), None) = (source.rest.cause(watcher.clock.now()), &token) {
            return Err(cause.into());
        }
        let peer = source.client.peer(token.as_ref())?;
        let mut check = Check { watcher, source, peer: &peer, subscription, watches };
        let outcome = if watches.is_empty() {
            check.leave().await.map(|()| None)
        } else {
            check.run().await.map(Some)
        };
        if let Err(Fault::Source(error)) = &outcome {
            if let (Some(until), None) = (error.not_before(), &token) {
                source.rest.begin(error, watcher.clock.now()..until);
            }
            if error.blame() == Blame::Watch {
                source.streams.close(&subscription.id);
                peer.forget_offers().await;
            }
        }
        outcome
    }

    /// Gives the time of the next check.
    async fn record_finding(
        &self,
        transaction: &Transaction,
        Checked { subscription, began, .. }: &Checked,
        watches: &[Watch],
        Finding { way, check_in, reading, setback }: &Finding,
    ) -> Result<Timestamp> {
        let remark =
            setback.as_ref().map(|error| format!("by {way}, since a better way failed: {error}"));
        for watch in watches {
            self.0.note_health(transaction, watch, *way, remark.as_deref()).await?;
            if let Some(reading) = reading {
                self.0.compare(transaction, watch, reading).await?;
            }
        }
        if *way == Way::Webhook {
            subscription.retire_old_secret(transaction, *began).await?;
        }
        let may_pass = setback.as_ref().filter(|error| error.blame() == Blame::Outage);
        let retry_at = may_pass.map(|error| subscription.retry_at(error, *began));
        Ok((*began + *check_in).min(retry_at.unwrap_or(Timestamp::MAX)))
    }
}

impl Work for Checks {
    const QUEUE: Queue = Queue("checks");
    const ONLY_LOOKS: bool = true;

    type Report = Option<Checked>;

    fn concurrency(&self, source: &str) -> u32 {
        self.0.sources.get(source).map_or(1, |source| source.config.concurrency.get())
    }

    fn spacing(&self, source: &str) -> Option<SignedDuration> {
        self.0.sources.get(source)?.config.spacing()
    }

    async fn attempt(&self, job: &Job, began: Timestamp) -> Result<Option<Checked>> {
        let Watcher { database, sources, .. } = &*self.0;
        let Some(mut subscription) = Subscription::find(database, &job.subject).await? else {
            return Ok(None);
        };
        let watches = watches::sharing(database, &subscription.id).await?;
        let outcome = match sources.get(subscription.topic.source.as_str()) {
            Some(source) => self.ask(source, &mut subscription, &watches).await,
            None => Err(SourceError::SetUp("the config no longer names this source".into()).into()),
        };
        let finding = match outcome {
            Err(Fault::Database(error)) => return Err(error),
            // One try is enough: a subscription that nobody refreshes runs out by itself.
            _ if watches.is_empty() => None,
            Err(Fault::Source(error)) => Some(Err(error)),
            Ok(finding) => finding.map(Ok),
        };
        let watches = watches.into_iter().map(|watch| watch.id).collect();
        Ok(Some(Checked { subscription, watches, began, finding }))
    }

    /// The next check is a due time on the subscription, which the sweep queues at its bounded rate.
    async fn record(
        &self,
        transaction: &Transaction,
        _: &Job,
        checked: &Option<Checked>,
        now: Timestamp,
    ) -> Result<Next> {
        let Some(checked @ Checked { subscription, .. }) = checked else { return Ok(Next::Done) };
        let Some(finding) = &checked.finding else {
            return subscription.remove_if_unused(transaction).await.map(|()| Next::Done);
        };
        let mut watches = watches::sharing(transaction, &subscription.id).await?;
        watches.retain(|watch| checked.watches.contains(&watch.id));
        let source = subscription.topic.source.as_str();
        let fault = finding.as_ref().map_or_else(Some, |finding| finding.setback.as_ref());
        if let (Some(error), 0) = (fault, subscription.failures) {
            tracing::warn!(
                source,
                subscription = subscription.id,
                fault = error.brief(),
                "a check failed"
            );
        }
        let failures = fault.map_or(0, |_| subscription.failures.saturating_add(1));
        let refresh_at = match finding {
            Ok(finding) => self.record_finding(transaction, checked, &watches, finding).await?,
            Err(error) => {
                let trouble = Trouble { source, error, failures };
                let alarm_at = self.0.note_trouble(transaction, &watches, trouble, now).await?;
                subscription.retry_at(error, now).min(alarm_at.unwrap_or(Timestamp::MAX))
            }
        };
        for watch in &watches {
            self.0.warn_of_untold_gap(transaction, watch).await?;
        }
        if subscription.has_unsaved_cursor {
            subscription.store_cursor(transaction).await?;
        }
        if subscription.was_unattended && finding.is_ok() {
            let made_up_for = sql("UPDATE subscriptions SET was_unattended = 0 WHERE id = $1");
            made_up_for.bind(&subscription.id).run(transaction).await?;
        }
        // A tool keeps its interval across a restart: it cannot have missed anything.
        let needs_check_at_start = !matches!(finding, Ok(Finding { way: Way::Tool, .. }));
        sql("UPDATE subscriptions SET remote_id = $1, failures = $2, refresh_at = $3, checked_at = $4,
                 polled_at = COALESCE($5, polled_at), is_polled = $6, lapses_at = $7
             WHERE id = $8")
        .bind(subscription.remote_id.as_ref())
        .bind(failures)
        .bind(refresh_at)
        .bind(needs_check_at_start.then_some(now))
        .bind(finding.is_ok().then_some(checked.began))
        .bind(subscription.is_polled)
        .bind(subscription.lapses_at)
        .bind(&subscription.id)
        .run(transaction)
        .await?;
        Ok(Next::Done)
    }
}
