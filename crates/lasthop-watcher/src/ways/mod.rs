//! The ways to watch. Each takes a [`Check`] and gives a [`Finding`], and all news becomes
//! notices through [`Watcher::plan`].

mod callbacks;
mod continuity;
mod events;
mod polls;
mod readings;
mod stream_errors;
mod stream_listener;
mod streams;
mod tasks;
mod tools;

use std::sync::Arc;

pub use continuity::Unstored;
use jiff::SignedDuration;
use readings::Reading;
use serde::{Deserialize, Serialize};
pub use streams::Streams;
use utoipa::ToSchema;

use crate::{
    client::{Peer, SourceError},
    sources::Source,
    subscriptions::Subscription,
    watcher::Watcher,
    watches::{Target, Watch},
};

#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = Mode)]
pub enum Way {
    Webhook,
    Stream,
    Poll,
    Tool,
    Task,
}

pub struct Check<'a> {
    pub watcher: &'a Arc<Watcher>,
    pub source: &'a Source,
    pub peer: &'a Peer,
    pub subscription: &'a mut Subscription,
    pub watches: &'a [Watch],
}

/// The subscription works.
pub struct Finding {
    pub way: Way,
    pub check_in: SignedDuration,
    /// To be compared with the last one. Events need none: they are stored as they come.
    pub reading: Option<Reading>,
    /// Why a better way is not in use.
    pub setback: Option<SourceError>,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl Check<'_> {
    pub async fn run(&mut self) -> Result<Finding, Fault> {
        match self.subscription.topic.target.clone() {
            Target::Event { event } => self.follow_events(&event).await,
            Target::Tool(polled) => Ok(self.call_tool(&polled).await?),
            Target::Task { task } => Ok(self.get_task(&task).await?),
        }
    }

    /// For a subscription that has no watch left.
    pub async fn leave(&mut self) -> Result<(), Fault> {
        self.source.streams.close(&self.subscription.id);
        self.give_up_callback().await
    }

    /// The second check comes at any point of its interval, so that watches made together spread out.
    fn spread(&self, interval: SignedDuration) -> SignedDuration {
        if !self.is_first() {
            return interval;
        }
        interval.mul_f64(fastrand::f64()).max(interval.min(SignedDuration::from_secs(1)))
    }

    /// Whether the source has never answered for this subscription.
    fn is_first(&self) -> bool {
        self.subscription.polled_at.is_none()
    }

    fn has_newcomers(&self) -> bool {
        self.watches.iter().any(Watch::is_newcomer)
    }
}
