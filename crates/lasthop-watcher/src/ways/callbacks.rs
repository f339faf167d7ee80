//! Registers our webhook at a source, and keeps it alive.

use jiff::SignedDuration;
use lasthop_serve::public_url::is_loopback;
use lasthop_wire::{
    codes,
    events::{Callback, Mode, SUBSCRIBE, SubscribeResult, UNSUBSCRIBE},
};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Check, Fault};
use crate::{
    client::{Credential, Offer, Reach, Shelf, SourceError},
    subscriptions::Subscription,
};

const REFUSAL_HOLDS_FOR: SignedDuration = SignedDuration::from_mins(10);

impl Check<'_> {
    /// A source takes webhooks only from a principal, and cannot call another machine's loopback.
    pub(super) fn may_be_called_back(&self) -> bool {
        let Reach::Http(endpoint) = &self.peer.reach else { return false };
        !matches!(endpoint.credential, Credential::None)
            && (is_loopback(&endpoint.url) || !self.watcher.settings.public_url.is_loopback())
    }

    /// Subscribes or refreshes, and says how soon to do so again.
    pub(super) async fn keep_callback(
        &mut self,
        offer: &Offer,
        has_choice: bool,
    ) -> Result<SignedDuration, Fault> {
        let (source, now) = (self.source, self.watcher.clock.now());
        if let Some(refusal) = source.no_webhooks.cause(now).filter(|_| has_choice) {
            return Err(refusal.into());
        }
        self.subscription.rotate_if_due(&self.watcher.database, now).await?;
        let mut granted = self.subscribe(offer).await.inspect_err(|error| {
            if error.has_code(codes::CALLBACK) {
                source.no_webhooks.begin(error, now + REFUSAL_HOLDS_FOR);
            }
        })?;
        self.subscription.remote_id = Some(granted.id.clone());
        let was_down = self.subscription.polled_at.is_some_and(|at| at < self.watcher.opened_at);
        let is_failing = !was_down
            && granted.delivery_status.as_ref().is_some_and(|it| !it["lastError"].is_null());
        if is_failing && has_choice {
            let message = "its posts to our public_url fail".into();
            return Err(SourceError::Rpc { code: codes::CALLBACK, message }.into());
        }
        if !self.subscription.is_polled {
            // Only a new subscription goes back to our cursor.
            if self.subscription.cursor.is_some() && (was_down || is_failing) {
                self.unsubscribe(offer).await?;
                granted = self.subscribe(offer).await?;
                self.subscription.remote_id = Some(granted.id);
            }
            if granted.truncated || is_failing {
                let transaction = self.watcher.database.write().await?;
                self.watcher.warn_of_gap(&transaction, &self.subscription.id).await?;
                transaction.commit().await?;
            }
            self.subscription.cursor = granted.cursor;
            self.subscription.has_unsaved_cursor = true;
        }
        source.streams.close(&self.subscription.id);
        let half_its_life = granted.refresh_before.map(|end| end.duration_since(now) / 2);
        let interval =
            source.config.refresh_every.min(half_its_life.unwrap_or(SignedDuration::MAX));
        Ok(interval / 2 + self.spread(interval / 2))
    }

    pub(super) async fn give_up_callback(&self) -> Result<(), Fault> {
        let Subscription { remote_id: Some(remote_id), topic, id, .. } = &*self.subscription else {
            return Ok(());
        };
        let known =
            Subscription::known_as(&self.watcher.database, &topic.source, remote_id).await?;
        if known.iter().any(|other| other.id != *id && other.topic == *topic) {
            return Ok(());
        }
        match self.peer.find(Shelf::Events, topic.target.name()).await? {
            Some(offer) => Ok(self.unsubscribe(&offer).await?),
            None => Ok(()),
        }
    }

    /// From the cursor, so that nothing falls between the poll and the subscription.
    async fn subscribe(&self, offer: &Offer) -> Result<SubscribeResult, SourceError> {
        let Subscription { topic, secrets, cursor, .. } = &*self.subscription;
        let (url, secret) = (self.source.callback_url.clone(), secrets.current.clone());
        let params =
            json!({"delivery": Callback { mode: Mode::Webhook, url, secret }, "cursor": cursor});
        self.peer.call(&offer.request(SUBSCRIBE, &topic.arguments, params)).await
    }

    async fn unsubscribe(&self, offer: &Offer) -> Result<(), SourceError> {
        let params = json!({"delivery": {"url": self.source.callback_url}});
        let request = offer.request(UNSUBSCRIBE, &self.subscription.topic.arguments, params);
        self.peer.call::<IgnoredAny>(&request).await.map(drop)
    }
}
