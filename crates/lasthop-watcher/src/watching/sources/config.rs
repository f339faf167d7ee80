//! A `[sources.NAME]` table.

use std::{collections::BTreeMap, num::NonZeroU32, path::PathBuf};

use jiff::SignedDuration;
use lasthop_channels::{Signature, email::Sender};
use lasthop_net::OAuthConfig;
use lasthop_serve::public_url::web_url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use serde::Deserialize;
use url::Url;

use crate::model::watch::Way;

const WAYS_TO_EVENTS: [Way; 3] = [Way::Webhook, Way::Stream, Way::Poll];

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceConfig {
    pub url: Option<SourceUrl>,
    pub headers: Headers,
    pub command: Option<PathBuf>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    token: Option<String>,
    pub(super) oauth: Option<OAuthConfig>,
    pub login: Option<LoginConfig>,
    /// It is an entry in a file of `mcp_servers`.
    #[serde(skip)]
    pub is_imported: bool,
    pub(super) description: Option<String>,
    pub name: Option<String>,
    pub from: Option<Sender>,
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

/// For a source whose authorization server must know us beforehand, or needs other scopes.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LoginConfig {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub scope: Option<String>,
}

impl Default for SourceConfig {
    fn default() -> Self {
        Self {
            url: None,
            headers: Headers::default(),
            command: None,
            args: Vec::new(),
            env: BTreeMap::new(),
            cwd: None,
            token: None,
            oauth: None,
            login: None,
            is_imported: false,
            description: None,
            name: None,
            from: None,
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
            (has_url && self.cwd.is_some(), "cwd", "it goes with `command`"),
            (has_command && !self.headers.0.is_empty(), "headers", "they go with `url`"),
            (has_command && self.login.is_some(), "login", "it goes with `url`"),
            (
                self.login.iter().any(|it| it.client_secret.is_some() && it.client_id.is_none()),
                "login",
                "client_secret goes with client_id",
            ),
            (
                self.has_token() && self.headers.0.contains_key(AUTHORIZATION),
                "headers",
                "give Authorization here, or `token` or `oauth`, not both",
            ),
            (has_command && self.token().is_some(), "token", "a command gets its secrets by `env`"),
            (has_command && self.oauth.is_some(), "oauth", "a command gets its secrets by `env`"),
            (
                self.token().is_some() && self.oauth.is_some(),
                "oauth",
                "give it or `token`, not both",
            ),
            (
                self.name
                    .as_ref()
                    .is_some_and(|it| it.trim().is_empty() || it.contains(char::is_control)),
                "name",
                "give one line of text",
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

    /// `None` if its messages go out under the site's name.
    pub fn signature(&self, site: &str) -> Option<Signature> {
        let from = self.from.as_ref().map(Sender::mailbox);
        let name =
            self.name.as_deref().or(from.as_ref().map(|it| it.name.as_deref().unwrap_or(site)))?;
        Some(Signature { name: name.trim().to_owned(), from })
    }

    pub fn is_a_command(&self) -> bool {
        self.command.is_some()
    }

    /// Between two checks.
    pub fn spacing(&self) -> Option<SignedDuration> {
        Some(SignedDuration::from_millis(60_000_u32.div_ceil(self.max_per_minute?.get()).into()))
    }

    /// Whether the config leaves it to each person to say who they are.
    pub fn lacks_credential(&self) -> bool {
        self.url.is_some() && !self.has_token() && !self.headers.0.contains_key(AUTHORIZATION)
    }

    /// A table with neither `url` nor `command` adds to the entry that has its name.
    pub fn added_to(self, mut entry: Self) -> Self {
        entry.env.extend(self.env);
        entry.headers.0.extend(self.headers.0);
        let Self { url, headers, command, args, env, cwd, is_imported, .. } = entry;
        let args = if self.args.is_empty() { args } else { self.args };
        Self { url, headers, command, args, env, cwd: self.cwd.or(cwd), is_imported, ..self }
    }

    pub(super) fn connects_like(&self, other: &Self) -> bool {
        let Self { url, headers, command, args, env, cwd, token, oauth, .. } = other.clone();
        *self == Self { url, headers, command, args, env, cwd, token, oauth, ..self.clone() }
    }

    pub(super) fn token(&self) -> Option<&str> {
        self.token.as_deref().filter(|token| !token.is_empty())
    }

    fn has_token(&self) -> bool {
        self.token().is_some() || self.oauth.is_some()
    }
}

/// Any value may be a secret.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Headers(pub HeaderMap);

impl TryFrom<BTreeMap<String, String>> for Headers {
    type Error = String;

    fn try_from(given: BTreeMap<String, String>) -> Result<Self, String> {
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let name = HeaderName::try_from(name.trim())
                .map_err(|_| "a header's name has only letters, digits and -, as in X-API-Key")?;
            let mut value = HeaderValue::try_from(value.trim())
                .map_err(|_| format!("the value of {name} must be one line"))?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(Self(headers))
    }
}

#[derive(Clone, PartialEq, Deserialize)]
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
