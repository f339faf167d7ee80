//! One source, with its client and its profile, and the set of all sources.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use lasthop_db::Clock;
use lasthop_mcp_client::{Client, Error as ClientError, Peer};
use lasthop_profiles::Profile;
use lasthop_serve::{
    public_url::PublicUrl,
    tokens::{Token, random_id},
};
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use super::{
    config::{SourceConfig, SourceUrl},
    memory::{Answered, DroppedWebhooks, OpenStreams, Pause},
};
use crate::model::{
    error::{Error, Result},
    source::SourceName,
    subscription::{NodeId, Subscription},
};

pub struct Source {
    pub name: SourceName,
    pub config: SourceConfig,
    pub client: Client,
    pub profile: Arc<Profile>,
    /// Shared by all subscriptions that do not collide: sources verify each new URL, and limit how many.
    pub callback_url: String,
    pub has_loopback_callback: bool,
    pub tickets_url: Option<Url>,
    pub receipts_url: Option<Url>,
    pub streams: OpenStreams,
    pub answered: Answered,
    pub dropped_webhooks: DroppedWebhooks,
    /// The source has refused our callback, so no subscription offers that again for a while.
    pub callback_refusal: Pause,
    /// The source has sent `Retry-After`, which holds for all that share the config's credential.
    pub retry_after: Pause,
}

/// What all sources are made with.
pub struct SourceSetup<'a> {
    pub public_url: &'a PublicUrl,
    /// The config file's, as an absolute path.
    pub folder: &'a Path,
    pub http: &'a reqwest::Client,
    pub clock: &'a Clock,
}

#[derive(Clone)]
pub struct Sources {
    by_name: Arc<BTreeMap<SourceName, Source>>,
    /// This process, as the holder of their streams.
    pub node: NodeId,
}

impl Source {
    pub fn new(
        name: SourceName,
        config: SourceConfig,
        profile: Arc<Profile>,
        setup: &SourceSetup,
    ) -> Self {
        // A profile can name only a path beside the source's URL: the token goes with the request.
        let beside = |path: &Option<String>| {
            let base = Url::parse(config.url.as_ref()?.0.as_str().trim_end_matches('/')).ok()?;
            base.join(path.as_ref()?).ok().filter(|url| url.origin() == base.origin())
        };
        let chosen = |own: &Option<SourceUrl>, usual| {
            config.url.as_ref()?;
            own.as_ref().map(|url| url.0.clone()).or_else(|| beside(usual))
        };
        Self {
            client: Client::new(config.transport(setup.folder, setup.http, setup.clock)),
            callback_url: setup.public_url.join(&format!("/hooks/{name}")),
            has_loopback_callback: setup.public_url.is_loopback(),
            tickets_url: chosen(&config.tickets_url, &profile.rules.tickets),
            receipts_url: chosen(&config.receipts_url, &profile.rules.receipts),
            streams: OpenStreams::default(),
            answered: Answered::default(),
            dropped_webhooks: DroppedWebhooks::default(),
            callback_refusal: Pause::default(),
            retry_after: Pause::default(),
            name,
            config,
            profile,
        }
    }

    pub fn unknown<'a>(known: impl Iterator<Item = &'a Self>) -> Error {
        let names = Vec::from_iter(known.map(|source| source.name.as_str())).join(", ");
        Error::Invalid(format!("source: there is no such source; choose one of [{names}]"))
    }

    /// With a watch's own token, or else with the config's credential.
    pub fn peer(&self, token: Option<&Token>) -> Result<Arc<Peer>, ClientError> {
        match token {
            Some(token) => self.client.peer_with(token.reveal()),
            None => Ok(self.client.peer().clone()),
        }
    }

    /// To a URL of the source that is not MCP, with the config's credential.
    pub async fn post(
        &self,
        url: &Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, ClientError> {
        let endpoint = self.client.peer().endpoint().ok_or(ClientError::TakesNoToken)?;
        endpoint.send(Method::POST, url, complete).await
    }

    /// Whether a request with no cursor makes up for a gap.
    pub fn gives_current_state(&self, subscription: &Subscription) -> bool {
        subscription.gets_current_state(&self.profile.rules.arguments)
    }
}

impl Sources {
    pub fn get(&self, name: &str) -> Option<&Source> {
        self.by_name.get(name)
    }

    /// The error lists the names that there are.
    pub fn named(&self, name: &str) -> Result<&Source> {
        self.get(name).ok_or_else(|| Source::unknown(self.iter()))
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.by_name.values()
    }

    /// Ends the sources' commands and sessions.
    pub async fn close(&self) {
        for source in self.iter() {
            source.client.close().await;
        }
    }
}

impl FromIterator<Source> for Sources {
    fn from_iter<I: IntoIterator<Item = Source>>(sources: I) -> Self {
        let by_name = sources.into_iter().map(|source| (source.name.clone(), source));
        Self { by_name: Arc::new(by_name.collect()), node: random_id("node").into() }
    }
}
