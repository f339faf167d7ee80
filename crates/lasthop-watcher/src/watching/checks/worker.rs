//! The worker that takes checks from the queue, and asks the source.

use std::{collections::HashMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Clock, Database, Health, IfHeld, Job, Next, Queue, Result, Transaction, Work};
use lasthop_mcp_client::Error as ClientError;
use tokio::sync::watch;

use super::{
    locking, recording,
    report::{Checked, MOST_NEWCOMERS, Report},
};
use crate::{
    model::{
        gap, grant::Grant, ids::SubscriptionId, source::Blame, subscription::Subscription,
        watch::Watch,
    },
    store,
    watching::{
        grants::Grants,
        reporting::Reporter,
        sources::{Source, SourceError, Sources},
        vault::Vault,
        ways::{self, Check, Fault, Finding},
    },
};

/// A command may have stored the watch with a newer config than this node has read.
const RELOAD_TAKES: SignedDuration = SignedDuration::from_secs(5);
/// Checks in a row, each with a fresh token where one can be had.
const REFUSALS_THAT_END_A_SIGN_IN: u32 = 5;

#[derive(Clone)]
pub struct Checks {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub grants: Grants,
    pub reporter: Reporter,
    pub next_reporters: watch::Receiver<Reporter>,
}

impl Checks {
    async fn ask(
        &self,
        source: &Source,
        subscription: &mut Subscription,
        watches: &[Watch],
    ) -> Result<Option<Finding>, Fault> {
        let Self { database, clock, sources, vault, grants, reporter, next_reporters } = self;
        let unseal = |sealed| vault.unseal(sealed, &subscription.id).ok_or(SourceError::KeyMissing);
        let token = subscription.sealed_token.as_deref().map(unseal).transpose()?;
        let is_shared = subscription.uses_configured_access();
        if let Some(cause) = source.live.retry_after.cause(clock.now()).filter(|_| is_shared) {
            return Err(cause.into());
        }
        let (grant, peer) = match &subscription.owner {
            Some(owner) => {
                let grant = store::grants::of_owner(database, owner, &source.name).await?;
                let peer = grants.peer(source, grant.as_ref());
                if peer.is_err() {
                    source.live.streams.close(&subscription.id);
                }
                (grant, peer?)
            }
            None => (None, source.peer(token.as_ref())?),
        };
        let peer = &peer;
        let mut check = Check {
            database,
            clock,
            vault,
            reporter,
            next_reporters,
            node: &sources.node,
            source,
            peer,
            subscription,
            watches,
        };
        let outcome = if watches.is_empty() {
            ways::leave(&check).await.map(|()| None)
        } else {
            ways::follow(&mut check).await.map(Some)
        };
        let outcome = match grant {
            Some(grant) => self.with_sign_in(&check, &grant, outcome).await,
            None => outcome,
        };
        if outcome.is_ok() {
            source.live.answered.add_one();
        }
        if let Err(Fault::Source(error)) = &outcome {
            if let Some(until) = error.not_before().filter(|_| is_shared) {
                source.live.retry_after.begin(error.clone(), clock.now()..until);
            }
            if error.blame() == Blame::Watch {
                peer.forget_offers().await;
                check.close_stream().await?;
            }
        }
        outcome
    }

    /// Ends a grant that the source keeps refusing.
    async fn with_sign_in<T>(
        &self,
        check: &Check<'_>,
        grant: &Grant,
        outcome: Result<T, Fault>,
    ) -> Result<T, Fault> {
        let outcome = match outcome {
            Err(Fault::Source(error)) => Err(error.of_sign_in().into()),
            other => other,
        };
        let is_refused = matches!(outcome, Err(Fault::Source(SourceError::SignInRefused)));
        let seen_here = check.source.live.refusals.count(&check.subscription.id, is_refused);
        // A check on another node may have worked since.
        if seen_here.min(check.subscription.failures + 1) < REFUSALS_THAT_END_A_SIGN_IN {
            return outcome;
        }
        self.grants.end(grant).await?;
        Err(ClientError::SignedOut.into())
    }
}

impl Work for Checks {
    const QUEUE: Queue = store::queues::CHECKS;
    const MOST_AHEAD: usize = 256;
    const ONLY_LOOKS: bool = true;

    type Loaded = Option<(Subscription, Vec<Watch>)>;
    type Report = Report;

    fn concurrency(&self, source: &str) -> u32 {
        self.sources.get(source).map_or(1, |source| source.config.concurrency.get())
    }

    fn spacing(&self, source: &str) -> Option<SignedDuration> {
        self.sources.get(source)?.config.spacing()
    }

    async fn load(&self, jobs: &[Job], now: Timestamp) -> Result<Vec<Self::Loaded>> {
        let ids = Vec::from_iter(jobs.iter().map(|job| SubscriptionId::from(job.subject.as_str())));
        let mut loaded = HashMap::new();
        // First, so that a watch which is not read has raised `requests` beyond what is read.
        for subscription in store::subscriptions::find_all(&self.database, &ids).await? {
            loaded.insert(subscription.id.clone(), (subscription, Vec::new()));
        }
        let told_by = gap::may_be_warned_again_if_told_by(now);
        for watch in store::rounds::samples(&self.database, &ids, MOST_NEWCOMERS, told_by).await? {
            if let Some((_, watches)) =
                watch.subscription_id.as_ref().and_then(|id| loaded.get_mut(id))
            {
                watches.push(watch);
            }
        }
        Ok(ids.iter().map(|id| loaded.remove(id)).collect())
    }

    async fn attempt(&self, job: &Job, loaded: Self::Loaded, began: Timestamp) -> Result<Report> {
        let Some((mut subscription, watches)) = loaded else {
            return Ok(Report::Unused(job.subject.as_str().into()));
        };
        if let Some(unfinished) = subscription.round.unfinished.take() {
            return Ok(Report::Checked(Box::new(Checked::resuming(subscription, unfinished))));
        }
        // An event's subscription goes on, or what happens during the pause would be lost.
        let may_rest = subscription.topic.target.event().is_none() && !watches.is_empty();
        if may_rest
            && watches.iter().all(Watch::is_paused)
            && !store::watches::has_unpaused(&self.database, &subscription.id).await?
        {
            return Ok(Report::Unused(subscription.id));
        }
        let name = subscription.topic.source.clone();
        let is_young = |watch: &Watch| began.duration_since(watch.created_at).abs() < RELOAD_TAKES;
        let outcome = match self.sources.get(name.as_str()) {
            Some(source) => self.ask(source, &mut subscription, &watches).await,
            None if subscription.is_new() && watches.iter().any(is_young) => {
                return Ok(Report::Early(subscription.id));
            }
            None => {
                let why = self.sources.unusable.get(name.as_str()).map(String::as_str);
                let why = why.unwrap_or("the config no longer names this source");
                Err(ClientError::SetUp(why.into()).into())
            }
        };
        let finding = match outcome {
            Err(Fault::Database(error)) => return Err(error),
            Err(Fault::Source(error)) if !watches.is_empty() => Err(error),
            Ok(Some(finding)) => Ok(finding),
            // One try is enough: a subscription that nobody refreshes runs out by itself.
            _ => return Ok(Report::Unused(subscription.id)),
        };
        let checked = Checked::new(subscription, &watches, finding, began, self.clock.now());
        Ok(Report::Checked(Box::new(checked)))
    }

    /// A source is never called down, since each subscription backs off by itself.
    fn health(&self, report: &Report) -> Health {
        let has_answered =
            report.checked().is_some_and(|it| it.outcome.is_some() && it.result.works());
        if has_answered { Health::Up } else { Health::Unknown }
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &Report)]) -> Result<()> {
        locking::lock(transaction, batch, IfHeld::Wait).await.map(drop)
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Report)],
    ) -> Result<Vec<bool>> {
        locking::lock(transaction, batch, IfHeld::Skip).await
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
        recording::record(transaction, &self.reporter, batch, now).await
    }
}
