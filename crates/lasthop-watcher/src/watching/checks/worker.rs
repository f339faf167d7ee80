//! The worker that takes a check from the queue, and asks the source.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Clock, Database, Job, Next, Queue, Result, Transaction, Work};
use lasthop_mcp_client::Error as ClientError;
use tokio_util::sync::CancellationToken;

use super::recording::{self, Checked};
use crate::{
    model::{ids::SubscriptionId, source::Blame, subscription::Subscription, watch::Watch},
    store,
    watching::{
        reporting::Reporter,
        sources::{Source, SourceError, Sources},
        vault::Vault,
        ways::{self, Check, Fault, Finding},
    },
};

#[derive(Clone)]
pub struct Checks {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub reporter: Reporter,
    /// Ends the streams.
    pub closing: CancellationToken,
}

impl Checks {
    async fn ask(
        &self,
        source: &Source,
        subscription: &mut Subscription,
        watches: &[Watch],
    ) -> Result<Option<Finding>, Fault> {
        let Self { database, clock, vault, reporter, closing, .. } = self;
        let unseal = |sealed| vault.unseal(sealed, &subscription.id).ok_or(SourceError::KeyMissing);
        let token = subscription.sealed_token.as_deref().map(unseal).transpose()?;
        if let (Some(cause), None) = (source.retry_after.cause(clock.now()), &token) {
            return Err(cause.into());
        }
        let peer = &source.peer(token.as_ref())?;
        let mut check = Check {
            database,
            clock,
            vault,
            reporter,
            closing,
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
        if let Err(Fault::Source(error)) = &outcome {
            if let (Some(until), None) = (error.not_before(), &token) {
                source.retry_after.begin(error.clone(), clock.now()..until);
            }
            if error.blame() == Blame::Watch {
                source.streams.close(&subscription.id);
                peer.forget_offers().await;
            }
        }
        outcome
    }
}

impl Work for Checks {
    const QUEUE: Queue = store::queues::CHECKS;
    const ONLY_LOOKS: bool = true;

    type Report = Option<Checked>;

    fn concurrency(&self, source: &str) -> u32 {
        self.sources.get(source).map_or(1, |source| source.config.concurrency.get())
    }

    fn spacing(&self, source: &str) -> Option<SignedDuration> {
        self.sources.get(source)?.config.spacing()
    }

    async fn attempt(&self, job: &Job, began: Timestamp) -> Result<Option<Checked>> {
        let id = SubscriptionId::from(job.subject.as_str());
        let Some(mut subscription) = store::subscriptions::find(&self.database, &id).await? else {
            return Ok(None);
        };
        let watches = store::watches::sharing(&self.database, &id).await?;
        let outcome = match self.sources.get(subscription.topic.source.as_str()) {
            Some(source) => self.ask(source, &mut subscription, &watches).await,
            None => Err(ClientError::SetUp("the config no longer names this source".into()).into()),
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
        if let Some(checked) = checked {
            recording::record(transaction, &self.reporter, checked, now).await?;
        }
        Ok(Next::Done)
    }
}
