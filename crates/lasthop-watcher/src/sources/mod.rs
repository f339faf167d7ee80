//! A source is an MCP server that the operator has named in the config.

mod arguments;
mod config;
mod offers;

use std::{ops::Range, path::Path, sync::Mutex};

pub use config::{SourceConfig, SourceName, SourceUrl};
use jiff::Timestamp;
use lasthop_db::{Clock, was_set_back};
pub use offers::{Description, describe};
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use crate::{
    client::{Client, Reach, SourceError},
    config::Settings,
    error::Error,
    profiles::Profile,
    ways::{Streams, Unstored},
};

pub struct Source {
    pub name: SourceName,
    pub config: SourceConfig,
    pub client: Client,
    pub profile: Profile,
    /// Shared by all subscriptions that do not collide: sources verify each new URL, and ration that.
    pub callback_url: String,
    pub tickets_url: Option<Url>,
    pub receipts_url: Option<Url>,
    pub streams: Streams,
    pub unstored: Unstored,
    /// It has refused our callback, so no subscription offers that again for a while.
    pub no_webhooks: Pause,
    /// It has sent `Retry-After`, which holds for all that share the config's credential.
    pub rest: Pause,
}

/// Only a courtesy, which a restart may forget.
#[derive(Default)]
pub struct Pause(Mutex<Option<(SourceError, Range<Timestamp>)>>);

impl Source {
    pub(crate) fn new(
        name: SourceName,
        profile: Profile,
        settings: &Settings,
        folder: &Path,
        http: &reqwest::Client,
        clock: &Clock,
    ) -> Self {
        let config = settings.sources[&name].clone();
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
            client: Client::new(config.reach(folder, http, clock)),
            callback_url: settings.public_url.join(&format!("/hooks/{name}")),
            tickets_url: chosen(&config.tickets_url, &profile.rules.tickets),
            receipts_url: chosen(&config.receipts_url, &profile.rules.receipts),
            streams: Streams::default(),
            unstored: Unstored::default(),
            no_webhooks: Pause::default(),
            rest: Pause::default(),
            name,
            config,
            profile,
        }
    }

    pub fn unknown<'a>(known: impl Iterator<Item = &'a Self>) -> Error {
        let names = Vec::from_iter(known.map(|source| source.name.as_str())).join(", ");
        Error::Invalid(format!("source: there is no such source; choose one of [{names}]"))
    }

    /// To a URL of the source that is not MCP, with its credential.
    pub async fn post(
        &self,
        url: &Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, SourceError> {
        match &self.client.usual.reach {
            Reach::Http(endpoint) => endpoint.send(Method::POST, url, complete).await,
            Reach::Stdio(_) => Err(SourceError::TakesNoToken),
        }
    }
}

impl Pause {
    pub fn begin(&self, cause: &SourceError, period: Range<Timestamp>) {
        *self.0.lock().expect("never poisoned") = Some((cause.clone(), period));
    }

    pub fn cause(&self, now: Timestamp) -> Option<SourceError> {
        let pause = self.0.lock().expect("never poisoned");
        let lasts = |period: &Range<_>| now < period.end && !was_set_back(period.start, now);
        pause.as_ref().filter(|(_, period)| lasts(period)).map(|(cause, _)| cause.clone())
    }
}
