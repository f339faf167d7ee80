//! Registers our webhook at a source, and keeps it alive.

use jiff::SignedDuration;
use lasthop_serve::public_url::is_loopback;
use lasthop_wire::{
    codes,
    events::{Callback, Mode, SUBSCRIBE, SubscribeResult, UNSUBSCRIBE},
};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{Check, Fault, Way, continuity::Continuity};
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
    ) -> Result<(SignedDuration, Continuity), Fault> {
        let (source, now) = (self.source, self.watcher.clock.now());
        if let Some(refusal) = source.no_webhooks.cause(now).filter(|_| has_choice) {
            return Err(refusal.into());
        }
        self.subscription.rotate_if_due(&self.watcher.database, now).await?;
        let mut granted = self.subscribe(offer).await?;
        if self.subscription.remote_id.is_none() {
            granted = self.subscribe(offer).await?;
        }
        let (has_restarted, has_failed_posts) = (self.has_restarted(), has_failed_posts(&granted));
        let is_failing = has_failed_posts && !has_restarted;
        if is_failing && has_choice {
            let message = "its posts to our public_url fail".into();
            return Err(SourceError::Rpc { code: codes::CALLBACK, message }.into());
        }
        let continuity = self.continuity_of_callback(&granted);
        if !self.subscription.is_polled {
            // Only a new subscription goes back to our cursor.
            let may_have_missed = has_restarted || is_failing || self.has_dropped_webhooks();
            if self.subscription.cursor.is_some() && may_have_missed {
                self.unsubscribe(offer).await?;
                granted = self.subscribe(offer).await?;
            }
            if granted.truncated || is_failing {
                let transaction = self.watcher.database.write().await?;
                self.watcher.warn_of_gap(&transaction, &self.subscription.id, Way::Webhook).await?;
                transaction.commit().await?;
            }
            self.subscription.cursor = granted.cursor;
            self.subscription.has_unsaved_cursor = true;
        }
        source.streams.close(&self.subscription.id);
        self.subscription.lapses_at = granted.refresh_before;
        let half_its_life = granted.refresh_before.map(|end| end.duration_since(now) / 2);
        let interval =
            source.config.refresh_every.min(half_its_life.unwrap_or(SignedDuration::MAX));
        Ok((interval / 2 + self.spread(interval / 2), continuity))
    }

    fn continuity_of_callback(&self, granted: &SubscribeResult) -> Continuity {
        let Self { watcher, source, subscription, .. } = self;
        let has_lapsed = subscription.lapses_at.is_some_and(|end| end < watcher.clock.now());
        if source.streams.is_open(&subscription.id) {
            return Continuity::Presumed;
        }
        match granted.delivery_status {
            _ if has_lapsed || subscription.was_ended() || has_failed_posts(granted) => {
                Continuity::Broken
            }
            // A source gives it only for a subscription that it has kept.
            Some(_) => Continuity::Unbroken,
            None => self.continuity_of(Way::Webhook),
        }
    }

    pub(super) async fn give_up_callback(&self) -> Result<(), Fault> {
        let Subscription { remote_id: Some(remote_id), topic, .. } = &*self.subscription else {
            return Ok(());
        };
        let known =
            Subscription::known_as(&self.watcher.database, &topic.source, remote_id).await?;
        if known.iter().any(|other| self.subscription.shares_webhook_with(other)) {
            return Ok(());
        }
        match self.peer.find(Shelf::Events, topic.target.name()).await? {
            Some(offer) => Ok(self.unsubscribe(&offer).await?),
            None => Ok(()),
        }
    }

    /// From the cursor, so that nothing falls between the poll and the subscription. It leaves no
    /// `remote_id` if the subscription has had to move to a callback of its own.
    async fn subscribe(&mut self, offer: &Offer) -> Result<SubscribeResult, Fault> {
        let Self { watcher, source, peer, subscription, .. } = self;
        let (url, secret) =
            (subscription.callback_url(source), subscription.secrets.current.clone());
        let delivery = Callback { mode: Mode::Webhook, url, secret };
        let params = json!({"delivery": delivery, "cursor": subscription.cursor});
        let request = offer.request(SUBSCRIBE, &subscription.topic.arguments, params);
        let granted = peer.call::<SubscribeResult>(&request).await.inspect_err(|error| {
            if error.has_code(codes::CALLBACK) {
                let now = watcher.clock.now();
                source.no_webhooks.begin(error, now..now + REFUSAL_HOLDS_FOR);
            }
        })?;
        watcher.accept_remote_id(subscription, &granted.id).await?;
        Ok(granted)
    }

    async fn unsubscribe(&self, offer: &Offer) -> Result<(), SourceError> {
        let params = json!({"delivery": {"url": self.subscription.callback_url(self.source)}});
        let request = offer.request(UNSUBSCRIBE, &self.subscription.topic.arguments, params);
        self.peer.call::<IgnoredAny>(&request).await.map(drop)
    }
}

fn has_failed_posts(granted: &SubscribeResult) -> bool {
    granted.delivery_status.as_ref().is_some_and(|status| !status["lastError"].is_null())
}
