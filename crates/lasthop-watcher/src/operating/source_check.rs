//! The part of `lasthop check` that tries a source, and its way back to us.

use anyhow::Result;
use jiff::Timestamp;
use lasthop_db::Reader;
use lasthop_mcp_client::{Error, Offer, OfferKind};
use lasthop_serve::{checkup::Checkup, tokens::random_id};
use lasthop_wire::events::{Callback, Mode, Object, SUBSCRIBE, UNSUBSCRIBE};
use serde::de::IgnoredAny;
use serde_json::json;

use crate::{
    model::{signer::Signer, watch::Way},
    store::subscriptions,
    watching::{Description, Patience, Source},
};

/// Says whether the source may post webhooks to us.
pub async fn check_offers(source: &Source, now: Timestamp, checkup: &mut Checkup) -> bool {
    let (subject, peer) = (&format!("sources.{}", source.name), source.live.client.peer().clone());
    let Description { events, tools, resources, tasks, problem, needs_sign_in, .. } =
        source.describe(Ok(peer), Patience::UntilStarted, now).await;
    // Nobody need ever watch a server that is only in their assistant's settings.
    let mut fault = |detail: &str, advice: &str| match source.config.is_imported {
        true => checkup.warn(subject, detail, advice),
        false => checkup.fail(subject, detail, advice),
    };
    match problem {
        Some(problem) if needs_sign_in && source.receipts_url.is_none() => {
            let advice = format!(
                "Each person does so for themselves: lasthop login {} --person ID",
                source.name
            );
            checkup.warn(subject, problem, &advice);
            return false;
        }
        Some(problem) => {
            fault(&problem, "See that it is running, and to its url or command, and its token.");
            return false;
        }
        None if events.is_empty() && tools.is_empty() && resources.is_empty() && !tasks => {
            let advice = "Name a tool that is safe to poll in its `tools`.";
            fault("it has no event, no task, no resource and no read-only tool", advice);
            return false;
        }
        None => {}
    }
    let names = Vec::from_iter(events.iter().map(|event| &*event.name)).join(", ");
    checkup.ok(
        subject,
        format_args!("it offers the events [{names}] and {} tools to poll", tools.len()),
    );
    !events.is_empty()
        && !source.config.is_a_command()
        && source.config.modes.contains(&Way::Webhook)
}

/// The service must be running.
pub async fn check_callback(
    reader: &Reader,
    signer: &Signer,
    source: &Source,
    checkup: &mut Checkup,
) {
    let (subject, url) = (&format!("sources.{} callback", source.name), &source.callback_url);
    let advice = "It must reach public_url, by https at a public address or else by its own network.allow, and its token \
        must be allowed to subscribe. If it cannot, take \"webhook\" out of its `modes`.";
    match probe_callback(reader, signer, source).await {
        Ok(Some(tried)) => {
            checkup.note(subject, tried.map(|()| format!("the source reaches {url}")), advice)
        }
        Ok(None) => {
            let detail = "not tried: it has no event by webhook whose arguments are known";
            checkup.warn(subject, detail, "Check again once there is a watch.");
        }
        Err(fault) => checkup.fail(subject, fault, "Check again."),
    }
}

/// Subscribes, which has the source post a challenge to the running service, and unsubscribes.
/// `None` if no arguments are known that the source would take.
async fn probe_callback(
    reader: &Reader,
    signer: &Signer,
    source: &Source,
) -> Result<Option<Result<(), Error>>> {
    let peer = source.live.client.peer();
    let offers = peer.list(OfferKind::Events).await?;
    let in_use = subscriptions::working_topic(reader, &source.name).await?;
    let arguments_for = |offer: &Offer| {
        let watched = in_use.as_ref().filter(|topic| topic.target.event() == Some(&offer.name));
        let takes_none = offer.input_schema["required"].as_array().is_none_or(Vec::is_empty);
        (source.profile.rules.check_with.clone())
            .or(watched.map(|topic| topic.arguments.clone()))
            .or(takes_none.then(Object::new))
    };
    let mut by_webhook = offers.iter().filter(|offer| offer.delivery.contains(&Mode::Webhook));
    let Some((offer, arguments)) =
        by_webhook.find_map(|offer| Some((offer, arguments_for(offer)?)))
    else {
        return Ok(None);
    };
    // A URL of its own: the source may remember the usual one as verified, and its watches must not be disturbed.
    let url = format!("{}?{}", source.callback_url, random_id("check"));
    let secret = signer.probe_secret(source.name.as_str());
    let delivery = json!({"delivery": Callback { mode: Mode::Webhook, url: url.clone(), secret }, "ttlMs": 60_000});
    let subscribed = peer.call::<IgnoredAny>(&offer.request(SUBSCRIBE, &arguments, delivery)).await;
    if subscribed.is_ok() {
        // If this fails, it runs out by itself.
        let ending = offer.request(UNSUBSCRIBE, &arguments, json!({"delivery": {"url": url}}));
        drop(peer.call::<IgnoredAny>(&ending).await);
    }
    Ok(Some(subscribed.map(drop)))
}
