//! Webhooks as a channel.

use std::{num::NonZeroU16, slice, sync::Arc};

use jiff::Timestamp;
use lasthop_net::{Destinations, Guard, GuardedClient, NetworkConfig, signed};

use super::endpoint::Endpoint;
use crate::channel::{
    Attempt, Channel, ConfigFault, Finding, KeyId, Keyring, Label, Limits, Outcome, Policy, Scope,
    Shared,
};

const AT_ONCE_TO_AN_ORIGIN: NonZeroU16 = NonZeroU16::new(8).unwrap();

pub(crate) struct Webhook(Arc<GuardedClient>);

impl Webhook {
    pub fn new(network: &NetworkConfig) -> reqwest::Result<Self> {
        Ok(Self(Arc::new(GuardedClient::new(Guard::new(network, Destinations::AnyHost))?)))
    }
}

impl Channel for Webhook {
    const NAME: &'static str = "webhook";
    const POLICY: Policy = Policy::SHARED;

    type Address = Endpoint;
    type Text = Shared;
    type Sender = Arc<GuardedClient>;

    fn parse(_: &str) -> Option<Endpoint> {
        None
    }

    fn as_typed(_: &Endpoint) -> Option<String> {
        None
    }

    fn canonical(endpoint: &Endpoint) -> String {
        format!("webhook {}", endpoint.url)
    }

    fn recipient(endpoint: &Endpoint) -> String {
        Self::canonical(endpoint)
    }

    fn masked(endpoint: &Endpoint) -> String {
        format!("a webhook at {}", endpoint.origin())
    }

    fn label(endpoint: &Endpoint) -> Label {
        Label::Text(format!("{}/•••", endpoint.origin()))
    }

    fn service(endpoint: &Endpoint) -> Option<String> {
        Some(endpoint.origin())
    }

    fn limits(&self) -> Limits {
        Limits::at_once(AT_ONCE_TO_AN_ORIGIN)
    }

    async fn vet(&self, endpoint: &Endpoint) -> Result<(), String> {
        let vetted = self.0.vet(endpoint.url.as_str()).await;
        vetted.map(drop).map_err(|refused| format!("webhook.url: {refused}"))
    }

    fn open(&self) -> Result<Arc<GuardedClient>, ConfigFault> {
        Ok(self.0.clone())
    }

    async fn send<K: Keyring>(
        client: &Arc<GuardedClient>,
        to: &Endpoint,
        text: Shared,
        _: Option<KeyId>,
        _: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        let secrets = slice::from_ref(&to.secret);
        let sign = |request| signed(request, &text.brief.id, secrets, text.to_json(), now);
        let response = match client.post(to.url.as_str(), sign).await {
            Ok(response) => response,
            Err(error) => return Ok(Outcome::unanswered("webhook", error).into()),
        };
        let reason = format!("the webhook answered {}", response.status());
        let outcome = match response.status().as_u16() {
            200..300 => Outcome::Sent,
            410 => Outcome::Dead(reason),
            413 => Outcome::Refused(reason),
            429 | 502..=504 => Outcome::retry(reason, Scope::Unclear, response.headers(), now),
            // It says nothing of the other endpoints at that origin.
            _ => Outcome::retry(reason, Scope::Message, response.headers(), now),
        };
        Ok(outcome.into())
    }

    /// An endpoint cannot be tried without waking its program.
    async fn check(&self, _: &Arc<GuardedClient>, _: Timestamp) -> Vec<Finding> {
        Vec::new()
    }

    fn check_settings(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn warnings_at_start(&self) -> Vec<String> {
        Vec::new()
    }
}
