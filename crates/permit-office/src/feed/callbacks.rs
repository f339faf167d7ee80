//! Calling a subscriber's URL: which HTTP client may do so, and the challenge that a new URL must
//! echo.

use std::sync::Arc;

use aws_lc_rs::constant_time::verify_slices_are_equal;
use jiff::Timestamp;
use lasthop_net::{Destinations, Guard, GuardedClient, NetworkConfig, Webhook, read_capped};
use lasthop_serve::{public_url::PublicUrl, tokens::random_id};
use lasthop_wire::events::{Callback, ChallengeEcho, Control};
use serde_json::json;

use super::settings::HandoffSettings;
use crate::model::{event::EventsError, ids::SubscriptionId, principal::Role};

const LARGEST_ECHO: usize = 4096;

#[derive(Clone)]
pub struct Callbacks {
    guarded: Arc<GuardedClient>,
    to_watcher: Arc<GuardedClient>,
    watcher_url: Option<PublicUrl>,
}

impl Callbacks {
    pub fn new(network: &NetworkConfig, handoff: Option<&HandoffSettings>) -> anyhow::Result<Self> {
        Ok(Self {
            guarded: Arc::new(GuardedClient::new(Guard::new(network, Destinations::AnyHost))?),
            to_watcher: Arc::new(GuardedClient::new(Guard::lifted())?),
            watcher_url: handoff.map(|handoff| handoff.watcher_url.clone()),
        })
    }

    /// The guard is lifted only where the operator vouches for both ends: a watcher's token, and
    /// the watcher in the config.
    pub(super) fn client_for(&self, subscriber: Role, url: &str) -> &GuardedClient {
        let is_trusted = subscriber == Role::Watcher
            && self.watcher_url.as_ref().is_some_and(|watcher_url| watcher_url.contains(url));
        if is_trusted { &self.to_watcher } else { &self.guarded }
    }

    /// Has the callback prove that it wants our posts.
    pub(super) async fn challenge(
        &self,
        subscriber: Role,
        subscription: &SubscriptionId,
        callback: &Callback,
        now: Timestamp,
    ) -> Result<(), EventsError> {
        let challenge = random_id("challenge");
        let webhook = Webhook {
            url: &callback.url,
            subscription_id: subscription.as_str(),
            message_id: &random_id("msg_verification"),
            secrets: std::slice::from_ref(&callback.secret),
            body: json!(Control::Verification { challenge: challenge.clone() }).to_string().into(),
        };
        let response = webhook.post(self.client_for(subscriber, &callback.url), now).await;
        let response = response.map_err(|failure| EventsError::Callback(failure.category()))?;
        let body = read_capped(response, LARGEST_ECHO).await.ok().flatten().unwrap_or_default();
        let is_echoed = serde_json::from_slice::<ChallengeEcho>(&body).is_ok_and(|echo| {
            verify_slices_are_equal(echo.challenge.as_bytes(), challenge.as_bytes()).is_ok()
        });
        if is_echoed { Ok(()) } else { Err(EventsError::Callback("challenge_failed")) }
    }
}
