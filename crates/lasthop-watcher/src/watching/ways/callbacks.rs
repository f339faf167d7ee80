//! Registers our webhook at a source, and keeps it alive.

use jiff::SignedDuration;
use lasthop_mcp_client::{Error as ClientError, Offer, OfferKind};
use lasthop_serve::public_url::is_loopback;
use lasthop_wire::{
    codes,
    events::{Callback, Mode, SUBSCRIBE, SubscribeResult, UNSUBSCRIBE},
};
use serde::de::IgnoredAny;
use serde_json::json;

use super::{
    check::{Check, Fault},
    continuity::{has_dropped_webhooks, has_restarted},
};
use crate::{
    model::{continuity::Continuity, subscription::Subscription, watch::Way},
    store,
    watching::subscriptions::{collisions, secrets},
};

const REFUSAL_HOLDS_FOR: SignedDuration = SignedDuration::from_mins(10);

/// A source takes webhooks only from a principal, and cannot call another machine's loopback.
pub fn are_possible(check: &Check<'_>) -> bool {
    let Some(endpoint) = check.peer.endpoint() else { return false };
    !endpoint.is_anonymous() && (is_loopback(&endpoint.url) || !check.source.has_loopback_callback)
}

/// Subscribes or refreshes, and says how soon to do so again.
pub async fn keep(
    check: &mut Check<'_>,
    offer: &Offer,
    has_choice: bool,
) -> Result<(SignedDuration, Continuity), Fault> {
    let (source, now) = (check.source, check.clock.now());
    if let Some(refusal) = source.live.callback_refusal.cause(now).filter(|_| has_choice) {
        return Err(refusal.into());
    }
    secrets::rotate_if_due(check.database, check.subscription, now).await?;
    let mut granted = subscribe(check, offer).await?;
    if check.subscription.remote_id.is_none() {
        granted = subscribe(check, offer).await?;
    }
    let (has_restarted, has_failed_posts) = (has_restarted(check), has_failed_posts(&granted));
    let is_failing = has_failed_posts && !has_restarted;
    if is_failing && has_choice {
        let message = "its posts to our public_url fail".into();
        return Err(ClientError::Rpc { code: codes::CALLBACK, message }.into());
    }
    let continuity = continuity_of(check, &granted, check.has_stream().await?);
    if !check.subscription.is_polled {
        // Only a new subscription goes back to our cursor.
        let may_have_missed = has_restarted || is_failing || has_dropped_webhooks(check);
        if check.subscription.cursor.is_some() && may_have_missed {
            unsubscribe(check, offer).await?;
            granted = subscribe(check, offer).await?;
        }
        if granted.truncated || is_failing {
            check.warn_of_gap(Way::Webhook).await?;
        }
        check.subscription.cursor = granted.cursor;
        check.subscription.has_unsaved_cursor = true;
    }
    check.close_stream().await?;
    check.subscription.lapses_at = granted.refresh_before;
    let half_its_life = granted.refresh_before.map(|end| end.duration_since(now) / 2);
    let interval = source.config.refresh_every.min(half_its_life.unwrap_or(SignedDuration::MAX));
    Ok((interval / 2 + check.spread(interval / 2), continuity))
}

fn continuity_of(check: &Check<'_>, granted: &SubscribeResult, has_stream: bool) -> Continuity {
    let Check { clock, subscription, .. } = check;
    let has_lapsed = subscription.lapses_at.is_some_and(|end| end < clock.now());
    if has_stream {
        return Continuity::Presumed;
    }
    match granted.delivery_status {
        _ if has_lapsed || subscription.terminations > 0 || has_failed_posts(granted) => {
            Continuity::Broken
        }
        // A source gives a status only for a subscription that it has kept.
        Some(_) => Continuity::Unbroken,
        None => Continuity::of(Way::Webhook, check.watches),
    }
}

pub async fn give_up(check: &Check<'_>) -> Result<(), Fault> {
    let Subscription { remote_id: Some(remote_id), topic, .. } = &*check.subscription else {
        return Ok(());
    };
    let known = store::subscriptions::known_as(check.database, &topic.source, remote_id).await?;
    if known.iter().any(|other| check.subscription.shares_webhook_with(other)) {
        return Ok(());
    }
    match check.peer.find(OfferKind::Events, topic.target.name()).await? {
        Some(offer) => Ok(unsubscribe(check, &offer).await?),
        None => Ok(()),
    }
}

/// From the cursor, so that nothing falls between the poll and the subscription. It leaves no
/// `remote_id` if the subscription has had to move to a callback of its own.
async fn subscribe(check: &mut Check<'_>, offer: &Offer) -> Result<SubscribeResult, Fault> {
    let Check { database, clock, vault, source, peer, subscription, .. } = check;
    let (url, secret) =
        (subscription.callback_url(&source.callback_url), subscription.secrets.current.clone());
    let delivery = Callback { mode: Mode::Webhook, url, secret };
    let params = json!({"delivery": delivery, "cursor": subscription.cursor});
    let request = offer.request(SUBSCRIBE, &subscription.topic.arguments, params);
    let granted = peer.call::<SubscribeResult>(&request).await.inspect_err(|error| {
        if error.has_code(codes::CALLBACK) {
            let now = clock.now();
            source.live.callback_refusal.begin(error.clone().into(), now..now + REFUSAL_HOLDS_FOR);
        }
    })?;
    collisions::accept_remote_id(database, vault, clock, subscription, &granted.id.as_str().into())
        .await?;
    Ok(granted)
}

async fn unsubscribe(check: &Check<'_>, offer: &Offer) -> Result<(), ClientError> {
    let params =
        json!({"delivery": {"url": check.subscription.callback_url(&check.source.callback_url)}});
    let request = offer.request(UNSUBSCRIBE, &check.subscription.topic.arguments, params);
    check.peer.call::<IgnoredAny>(&request).await.map(drop)
}

fn has_failed_posts(granted: &SubscribeResult) -> bool {
    granted.delivery_status.as_ref().is_some_and(|status| !status["lastError"].is_null())
}
