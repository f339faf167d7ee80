//! What every way to watch is given, and what it gives back.

use std::sync::Arc;

use jiff::SignedDuration;
use lasthop_db::{Clock, Database};
use lasthop_mcp_client::{Error as ClientError, Peer};
use tokio::sync::watch;

use crate::{
    model::{
        reading::Reading,
        subscription::{NodeId, Subscription},
        tool_result::Kept,
        watch::{Watch, Way},
    },
    watching::{
        reporting::Reporter,
        sources::{Source, SourceError},
        subscriptions::stream_claims,
        vault::Vault,
    },
};

/// One look at one subscription.
pub struct Check<'a> {
    pub database: &'a Arc<Database>,
    pub clock: &'a Clock,
    pub vault: &'a Vault,
    pub reporter: &'a Reporter,
    /// For a stream that this check opens, which may outlive the config.
    pub next_reporters: &'a watch::Receiver<Reporter>,
    pub node: &'a NodeId,
    pub source: &'a Source,
    pub peer: &'a Peer,
    pub subscription: &'a mut Subscription,
    /// Those that the source has yet to accept, and one of the others, which are all in one state.
    pub watches: &'a [Watch],
}

/// The subscription works.
pub struct Finding {
    pub way: Way,
    pub check_in: SignedDuration,
    /// To be compared with the last reading. Events need none: they are stored as they come.
    pub reading: Option<Box<Reading>>,
    /// What the subscription keeps of a tool's reading.
    pub kept: Option<Kept>,
    /// Why a better way is not in use.
    pub fallback_reason: Option<SourceError>,
}

impl Finding {
    pub fn of(way: Way, check_in: SignedDuration) -> Self {
        Self { way, check_in, reading: None, kept: None, fallback_reason: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl From<ClientError> for Fault {
    fn from(error: ClientError) -> Self {
        Self::Source(error.into())
    }
}

impl Check<'_> {
    /// The second check comes at any point of its interval, so that watches made together spread out.
    pub(super) fn spread(&self, interval: SignedDuration) -> SignedDuration {
        if !self.subscription.is_new() {
            return interval;
        }
        interval.mul_f64(fastrand::f64()).max(interval.min(SignedDuration::from_secs(1)))
    }

    pub(super) async fn has_stream(&self) -> lasthop_db::Result<bool> {
        let Self { database, source, node, subscription, clock, .. } = self;
        stream_claims::is_open(database, source, node, subscription, clock.now()).await
    }

    pub async fn close_stream(&self) -> lasthop_db::Result<()> {
        stream_claims::close(self.database, self.source, self.subscription).await
    }

    /// In a transaction of its own.
    pub(super) async fn warn_of_gap(&self, way: Way) -> lasthop_db::Result<()> {
        let transaction = self.database.write().await?;
        self.reporter.warn_of_gap(&transaction, &self.subscription.id, way).await?;
        transaction.commit().await
    }
}
