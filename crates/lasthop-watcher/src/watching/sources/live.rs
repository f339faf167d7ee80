//! A source's connection, and what this process remembers of it. Both outlive a reload of the config,
//! unless that changes how the source is reached.

use std::{path::Path, sync::Arc, time::Duration};

use lasthop_db::Clock;
use lasthop_mcp_client::{Client, Credential, Endpoint, Program, Transport};
use lasthop_net::AccessTokens;
use lasthop_serve::public_url::PublicUrl;
use tokio_util::sync::CancellationToken;

use super::{
    config::{SourceConfig, SourceUrl},
    memory::{Answered, DroppedWebhooks, OpenStreams, Pause, Refusals},
};
use crate::model::source::SourceName;

const IDLE_COMMAND_RUNS: Duration = Duration::from_secs(120);

/// What all sources are made with.
pub struct SourceSetup<'a> {
    pub public_url: &'a PublicUrl,
    /// The config file's, as an absolute path.
    pub folder: &'a Path,
    pub http: &'a reqwest::Client,
    pub clock: &'a Clock,
    /// Ends every stream.
    pub closing: &'a CancellationToken,
}

pub struct Live {
    pub client: Client,
    pub streams: OpenStreams,
    /// Ends this source's streams.
    pub closing: CancellationToken,
    pub answered: Answered,
    pub refusals: Refusals,
    pub dropped_webhooks: DroppedWebhooks,
    /// The source has refused our callback, so no subscription offers that again for a while.
    pub callback_refusal: Pause,
    /// The source has sent `Retry-After`, which holds for all that share the config's credential.
    pub retry_after: Pause,
}

impl Live {
    pub fn new(name: &SourceName, config: &SourceConfig, setup: &SourceSetup) -> Self {
        Self {
            client: Client::new(transport(name, config, setup)),
            streams: OpenStreams::default(),
            closing: setup.closing.child_token(),
            answered: Answered::default(),
            refusals: Refusals::default(),
            dropped_webhooks: DroppedWebhooks::default(),
            callback_refusal: Pause::default(),
            retry_after: Pause::default(),
        }
    }

    /// For a command that was only asked what it offers.
    pub fn rest_if_idle(&self) {
        self.client.rest_if_idle_for(IDLE_COMMAND_RUNS);
    }

    /// Ends its streams, and its command or session.
    pub async fn close(&self) {
        self.closing.cancel();
        self.client.close().await;
    }
}

fn transport(name: &SourceName, config: &SourceConfig, setup: &SourceSetup) -> Transport {
    let SourceSetup { folder, http, clock, .. } = *setup;
    let Some(SourceUrl(url)) = config.url.clone() else {
        let command = config.command.clone().unwrap_or_default();
        let is_path = command.components().count() > 1;
        return Transport::Stdio(Program {
            name: name.to_string(),
            command: if is_path { folder.join(command) } else { command },
            args: config.args.clone(),
            env: config.env.clone(),
            folder: config.cwd.as_ref().map_or(folder.to_owned(), |cwd| folder.join(cwd)),
            running: Default::default(),
        });
    };
    let credential = match (config.token(), config.oauth.clone()) {
        (Some(token), _) => Credential::Fixed(token.into()),
        (_, Some(oauth)) => {
            Credential::OAuth(Arc::new(AccessTokens::new(oauth, http.clone()).for_mcp_server(&url)))
        }
        (None, None) => Credential::None,
    };
    let (headers, clock) = (Arc::new(config.headers.0.clone()), clock.clone());
    let now = Arc::new(move || clock.now());
    Transport::Http(Endpoint { http: http.clone(), url, headers, credential, now })
}
