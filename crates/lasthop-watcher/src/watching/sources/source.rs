//! One source, with its config, its profile and its connection.

use std::sync::Arc;

use lasthop_mcp_client::{Error as ClientError, Peer};
use lasthop_profiles::Profile;
use lasthop_serve::tokens::Token;
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use super::{
    config::{SourceConfig, SourceUrl},
    live::{Live, SourceSetup},
    memory::Since,
};
use crate::model::{error::Error, source::SourceName, subscription::Subscription};

pub struct Source {
    pub name: SourceName,
    pub config: SourceConfig,
    pub profile: Arc<Profile>,
    pub live: Arc<Live>,
    /// Since when this process has had this config.
    pub configured: Arc<Since>,
    /// Shared by all subscriptions that do not collide: sources verify each new URL, and limit how many.
    pub callback_url: String,
    pub has_loopback_callback: bool,
    pub tickets_url: Option<Url>,
    pub receipts_url: Option<Url>,
}

impl Source {
    /// `former` is the source as it was before a reload.
    pub fn new(
        name: SourceName,
        config: SourceConfig,
        profile: Arc<Profile>,
        setup: &SourceSetup,
        former: Option<&Self>,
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
        let live = former.filter(|it| it.config.connects_like(&config)).map(|it| it.live.clone());
        let configured = former.filter(|it| it.config == config).map(|it| it.configured.clone());
        Self {
            live: live.unwrap_or_else(|| Arc::new(Live::new(&name, &config, setup))),
            configured: configured.unwrap_or_else(|| Arc::new(Since::new(setup.clock.now()))),
            callback_url: setup.public_url.join(&format!("/hooks/{name}")),
            has_loopback_callback: setup.public_url.is_loopback(),
            tickets_url: chosen(&config.tickets_url, &profile.rules.tickets),
            receipts_url: chosen(&config.receipts_url, &profile.rules.receipts),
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
            Some(token) => self.live.client.peer_with(token.reveal()),
            None => Ok(self.live.client.peer().clone()),
        }
    }

    /// `None` for a command.
    pub fn url(&self) -> Option<&Url> {
        self.config.url.as_ref().map(|url| &url.0)
    }

    /// Whether a person's key may see it and make watches there. With their own sign-in they do not use
    /// the operator's access, unless a header gives that too.
    pub fn is_open_to_assistant(&self, is_signed_in: bool) -> bool {
        self.config.open_to_assistants || (is_signed_in && self.config.headers.0.is_empty())
    }

    /// To a URL of the source that is not MCP, with the config's credential.
    pub async fn post(
        &self,
        url: &Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, ClientError> {
        let endpoint = self.live.client.peer().endpoint().ok_or(ClientError::TakesNoToken)?;
        endpoint.send(Method::POST, url, complete).await
    }

    /// Whether a request with no cursor makes up for a gap.
    pub fn gives_current_state(&self, subscription: &Subscription) -> bool {
        subscription.gets_current_state(&self.profile.rules.arguments)
    }
}
