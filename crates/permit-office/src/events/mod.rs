//! `permit.decision`, offered through MCP Events: the feed, streams of it, subscriptions to it, and
//! their webhooks.

mod feed;
mod streams;
mod subscriptions;
mod webhooks;

use std::{num::NonZeroU32, sync::Arc};

pub use feed::{POSITIONS, publish};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use lasthop_db::Reader;
use lasthop_net::{Destinations, Guard, GuardedClient};
use lasthop_wire::events::Object;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Office, Role, applications::Application, principals::Principal};

pub const NAME: &str = "permit.decision";
const CHALLENGES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(60).unwrap();

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    application_id: String,
    /// With no cursor, begin just before the latest event, so that subscribing late misses nothing.
    #[serde(default)]
    include_current: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum EventsError {
    #[error("{0}")]
    Invalid(String),
    #[error("there is no such event; this server offers {NAME}")]
    NoSuchEvent,
    #[error("there is no subscription with this name, these arguments and this URL")]
    NoSuchSubscription,
    #[error("this token may not follow an application with that application_id, or there is none")]
    Forbidden,
    #[error("a citizen may hold {0} subscriptions; unsubscribe from one first")]
    TooManySubscriptions(u32),
    #[error("too many new callback URLs; try again in a minute")]
    TooManyChallenges,
    #[error("the only delivery.mode is webhook")]
    UnsupportedMode,
    #[error("the callback did not echo the challenge: {0}")]
    Callback(&'static str),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

/// An event and arguments that the caller may follow.
struct Interest {
    application_id: String,
    include_current: bool,
}

impl Interest {
    async fn authorize(
        reader: &Reader,
        caller: &Principal,
        name: &str,
        arguments: &Object,
    ) -> Result<Self, EventsError> {
        if name != NAME {
            return Err(EventsError::NoSuchEvent);
        }
        let Arguments { application_id, include_current } =
            serde_path_to_error::deserialize(arguments)
                .map_err(|error| EventsError::Invalid(format!("arguments: {error}")))?;
        let may_follow = |application: &Application| match caller.clone().into_citizen() {
            Some(citizen) => application.citizen == citizen.name(),
            None => caller.role == Role::Watcher,
        };
        let application = Application::find(reader, &application_id).await?.filter(may_follow);
        Ok(Self { application_id: application.ok_or(EventsError::Forbidden)?.id, include_current })
    }
}

/// The part of the office that calls out to subscribers.
#[derive(Clone)]
pub struct Callbacks {
    office: Arc<Office>,
    guarded: Arc<GuardedClient>,
    to_watcher: Arc<GuardedClient>,
    challenges: Arc<DefaultKeyedRateLimiter<String>>,
}

impl Callbacks {
    pub fn new(office: Arc<Office>) -> anyhow::Result<Self> {
        let guard = Guard::new(&office.settings.network, Destinations::AnyHost);
        Ok(Self {
            office,
            guarded: Arc::new(GuardedClient::new(guard)?),
            to_watcher: Arc::new(GuardedClient::new(Guard::lifted())?),
            challenges: Arc::new(RateLimiter::keyed(Quota::per_minute(CHALLENGES_PER_MINUTE))),
        })
    }

    /// The guard is lifted only where the operator vouches for both ends: a watcher's token, and
    /// the watcher in the config.
    fn client_for(&self, subscriber: Role, url: &str) -> &GuardedClient {
        let handoff = self.office.settings.handoff.as_ref();
        let is_trusted = subscriber == Role::Watcher
            && handoff.is_some_and(|handoff| handoff.watcher_url.contains(url));
        if is_trusted { &self.to_watcher } else { &self.guarded }
    }
}
