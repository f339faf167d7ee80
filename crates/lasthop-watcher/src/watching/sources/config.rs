//! A `[sources.NAME]` table.

use std::{
    collections::BTreeMap,
    num::NonZeroU32,
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::SignedDuration;
use lasthop_db::Clock;
use lasthop_mcp_client::{Credential, Endpoint, Program, Transport};
use lasthop_net::{AccessTokens, OAuthConfig};
use lasthop_serve::{public_url::web_url, tokens::Token};
use serde::Deserialize;
use url::Url;

use crate::model::watch::Way;

const WAYS_TO_EVENTS: [Way; 3] = [Way::Webhook, Way::Stream, Way::Poll];

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceConfig {
    pub(super) url: Option<SourceUrl>,
    command: Option<PathBuf>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    token: Option<Token>,
    oauth: Option<OAuthConfig>,
    pub(super) description: Option<String>,
    pub profile: String,
    /// The tools that may be polled although they are not marked as read-only.
    pub(super) tools: Vec<String>,
    pub modes: Vec<Way>,
    /// Assistants would act there with the operator's access, which a URL alone may give.
    pub open_to_assistants: bool,
    pub brake: bool,
    pub refresh_every: SignedDuration,
    pub concurrency: NonZeroU32,
    max_per_minute: Option<NonZeroU32>,
    pub(super) tickets_url: Option<SourceUrl>,
    pub(super) receipts_url: Option<SourceUrl>,
}

impl Default for SourceConfig {
    fn default() -> Self {
        Self {
            url: None,
            command: None,
            args: Vec::new(),
            env: BTreeMap::new(),
            token: None,
            oauth: None,
            description: None,
            profile: "default".into(),
            tools: Vec::new(),
            modes: WAYS_TO_EVENTS.into(),
            open_to_assistants: false,
            brake: true,
            refresh_every: SignedDuration::from_mins(5),
            concurrency: const { NonZeroU32::new(8).unwrap() },
            max_per_minute: None,
            tickets_url: None,
            receipts_url: None,
        }
    }
}

impl SourceConfig {
    /// The key that is wrong, and what to do.
    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        let (has_url, has_command) = (self.url.is_some(), self.command.is_some());
        let usual_refresh = SignedDuration::from_secs(1)..=SignedDuration::from_hours(24);
        let has_fit_modes =
            !self.modes.is_empty() && self.modes.iter().all(|it| WAYS_TO_EVENTS.contains(it));
        let faults = [
            (has_url == has_command, "url", "give either `url` or `command`"),
            (has_url && !self.args.is_empty(), "args", "they go with `command`"),
            (has_url && !self.env.is_empty(), "env", "it goes with `command`"),
            (has_command && self.token().is_some(), "token", "a command gets its secrets by `env`"),
            (has_command && self.oauth.is_some(), "oauth", "a command gets its secrets by `env`"),
            (
                self.token().is_some() && self.oauth.is_some(),
                "oauth",
                "give it or `token`, not both",
            ),
            (!has_fit_modes, "modes", "give one or more of webhook, stream and poll"),
            (
                !usual_refresh.contains(&self.refresh_every),
                "refresh_every",
                "it must be from 1s to 24h",
            ),
        ];
        faults.into_iter().find_map(|(holds, key, advice)| holds.then_some((key, advice)))
    }

    pub fn is_a_command(&self) -> bool {
        self.command.is_some()
    }

    /// Between two checks.
    pub fn spacing(&self) -> Option<SignedDuration> {
        Some(SignedDuration::from_millis(60_000_u32.div_ceil(self.max_per_minute?.get()).into()))
    }

    /// `folder` is the config file's, as an absolute path.
    pub(super) fn transport(
        &self,
        folder: &Path,
        http: &reqwest::Client,
        clock: &Clock,
    ) -> Transport {
        let Some(SourceUrl(url)) = self.url.clone() else {
            let command = self.command.clone().unwrap_or_default();
            let is_path = command.components().count() > 1;
            let command = if is_path { folder.join(command) } else { command };
            let (args, env) = (self.args.clone(), self.env.clone());
            return Transport::Stdio(Program {
                command,
                args,
                env,
                folder: folder.to_owned(),
                running: Default::default(),
            });
        };
        let credential = match (self.token(), self.oauth.clone()) {
            (Some(token), _) => Credential::Fixed(token.reveal().into()),
            (_, Some(oauth)) => Credential::OAuth(Arc::new(AccessTokens::new(oauth, http.clone()))),
            (None, None) => Credential::None,
        };
        let clock = clock.clone();
        Transport::Http(Endpoint {
            http: http.clone(),
            url,
            credential,
            now: Arc::new(move || clock.now()),
        })
    }

    fn token(&self) -> Option<&Token> {
        self.token.as_ref().filter(|token| !token.reveal().is_empty())
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct SourceUrl(pub Url);

impl TryFrom<String> for SourceUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        web_url(&text)
            .map(Self)
            .ok_or("expected an http or https URL such as https://town.example/mcp")
    }
}
