//! MCP Events, by the best way that works: webhook, then stream, then poll. Where the source can
//! be polled it always is, for what the quicker ways have missed.

use jiff::SignedDuration;
use lasthop_mcp_client::Offer;
use lasthop_wire::events::Mode;

use super::{
    callbacks,
    check::{Check, Fault, Finding},
    continuity::warn_of_break,
    polls, streams,
};
use crate::{
    model::{continuity::Continuity, source::Blame, watch::Way},
    watching::{sources::SourceError, subscriptions::terminations},
};

pub async fn follow(check: &mut Check<'_>, name: &str) -> Result<Finding, Fault> {
    let offer = check.source.event(check.peer, name, &check.subscription.topic.arguments).await?;
    check.subscription.is_polled = can(check, Way::Poll, &offer);
    let had_cursor = check.subscription.cursor.is_some();
    let polled =
        if check.subscription.is_polled { Some(polls::poll(check, &offer).await) } else { None };
    let polled = match polled {
        Some(Err(Fault::Source(error)))
            if error.blame() != Blame::Outage || error.is_unreachable() =>
        {
            return Err(error.into());
        }
        polled => polled,
    };
    // Also after a poll that failed, or the webhook would run out and both ways be shut.
    let quicker = keep_a_quicker_way(check, &offer).await;
    let pause = polled.transpose()?;
    let refresh_every = check.source.config.refresh_every;
    let (finding, continuity) = match (quicker?, pause) {
        (Ok((finding, continuity)), Some(SignedDuration::ZERO)) => {
            (Finding { check_in: SignedDuration::ZERO, ..finding }, continuity)
        }
        (Ok(kept), _) => kept,
        (Err(fallback_reason), Some(pause)) => {
            let check_in = check.spread(pause.min(refresh_every));
            let finding = Finding { fallback_reason, ..Finding::of(Way::Poll, check_in) };
            (finding, Continuity::of(Way::Poll, check.watches))
        }
        (Err(Some(error)), None) => return Err(error.into()),
        (Err(None), None) => {
            let fault = "event: the source offers it in none of the modes that the config allows";
            return Err(SourceError::Lacks(fault.into()).into());
        }
    };
    warn_of_break(check, finding.way, continuity, had_cursor).await?;
    Ok(finding)
}

/// A webhook, or else a stream. If neither works, it gives what went wrong with the last that was tried.
async fn keep_a_quicker_way(
    check: &mut Check<'_>,
    offer: &Offer,
) -> lasthop_db::Result<Result<(Finding, Continuity), Option<SourceError>>> {
    let has_choice = can(check, Way::Stream, offer) || check.subscription.is_polled;
    let mut fallback_reason = None;
    for way in [Way::Webhook, Way::Stream] {
        let kept = match way {
            _ if !can(check, way, offer) => continue,
            Way::Webhook if has_choice && !callbacks::are_possible(check) => continue,
            Way::Webhook => callbacks::keep(check, offer, has_choice).await,
            _ => streams::keep(check, offer).await,
        };
        match kept {
            Ok((check_in, continuity)) => {
                let Some(refusal) =
                    terminations::probation(check.database, check.subscription).await?
                else {
                    return Ok(Ok((
                        Finding { fallback_reason, ..Finding::of(way, check_in) },
                        continuity,
                    )));
                };
                fallback_reason = Some(refusal);
            }
            Err(Fault::Source(error)) => fallback_reason = Some(error),
            Err(Fault::Database(error)) => return Err(error),
        }
    }
    Ok(Err(fallback_reason))
}

fn can(check: &Check<'_>, way: Way, offer: &Offer) -> bool {
    let mode = match way {
        Way::Webhook => Mode::Webhook,
        Way::Stream => Mode::Push,
        _ => Mode::Poll,
    };
    offer.delivery.contains(&mode) && check.source.config.modes.contains(&way)
}
