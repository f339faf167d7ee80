//! MCP Events, by the best way that works: webhook, then stream, then poll. Where the source can
//! be polled it always is, for what the quicker ways have missed.

use jiff::{SignedDuration, Timestamp};
use lasthop_wire::events::{Mode, Occurrence};

use super::{Check, Fault, Finding, Way, continuity::Continuity};
use crate::{
    client::{Blame, Offer, SourceError},
    subscriptions::Subscription,
    watches::Watch,
};

impl Check<'_> {
    pub(super) async fn follow_events(&mut self, name: &str) -> Result<Finding, Fault> {
        let offer = self.source.event(self.peer, name, &self.subscription.topic.arguments).await?;
        self.subscription.is_polled = self.can(Way::Poll, &offer);
        let had_cursor = self.subscription.cursor.is_some();
        let polled = if self.subscription.is_polled { Some(self.poll(&offer).await) } else { None };
        let polled = match polled {
            Some(Err(Fault::Source(error)))
                if error.blame() != Blame::Outage || error.is_unreachable() =>
            {
                return Err(error.into());
            }
            polled => polled,
        };
        // Also after a poll that failed, or the webhook would run out and both ways be shut.
        let quicker = self.keep_a_quicker_way(&offer).await;
        let pause = polled.transpose()?;
        let refresh_every = self.source.config.refresh_every;
        let (finding, continuity) = match (quicker?, pause) {
            (Ok((finding, continuity)), Some(SignedDuration::ZERO)) => {
                (Finding { check_in: SignedDuration::ZERO, ..finding }, continuity)
            }
            (Ok(kept), _) => kept,
            (Err(setback), Some(pause)) => {
                let check_in = self.spread(pause.min(refresh_every));
                let finding = Finding { way: Way::Poll, check_in, reading: None, setback };
                (finding, self.continuity_of(Way::Poll))
            }
            (Err(Some(error)), None) => return Err(error.into()),
            (Err(None), None) => {
                let fault =
                    "event: the source offers it in none of the modes that the config allows";
                return Err(SourceError::Lacks(fault.into()).into());
            }
        };
        self.warn_of_break(finding.way, continuity, had_cursor).await?;
        Ok(finding)
    }

    /// If there is none, it gives what went wrong with the last that was tried.
    async fn keep_a_quicker_way(
        &mut self,
        offer: &Offer,
    ) -> lasthop_db::Result<Result<(Finding, Continuity), Option<SourceError>>> {
        let has_choice = self.can(Way::Stream, offer) || self.subscription.is_polled;
        let mut setback = None;
        for way in [Way::Webhook, Way::Stream] {
            let kept = match way {
                _ if !self.can(way, offer) => continue,
                Way::Webhook if has_choice && !self.may_be_called_back() => continue,
                Way::Webhook => self.keep_callback(offer, has_choice).await,
                _ => self.keep_stream(offer).await,
            };
            let held = async { self.subscription.see_that_it_holds(&self.watcher.database).await };
            match if kept.is_ok() { held.await.and(kept) } else { kept } {
                Ok((check_in, continuity)) => {
                    return Ok(Ok((Finding { way, check_in, reading: None, setback }, continuity)));
                }
                Err(Fault::Source(error)) => setback = Some(error),
                Err(Fault::Database(error)) => return Err(error),
            }
        }
        Ok(Err(setback))
    }

    fn can(&self, way: Way, offer: &Offer) -> bool {
        let mode = match way {
            Way::Webhook => Mode::Webhook,
            Way::Stream => Mode::Push,
            _ => Mode::Poll,
        };
        offer.delivery.contains(&mode) && self.source.config.modes.contains(&way)
    }
}

/// A malformed event will never mend, and must not hold up those behind it. So it is a gap.
pub(super) fn readable(subscription: &Subscription, event: &str) -> Option<Occurrence> {
    let Subscription { id: subscription, topic, .. } = subscription;
    let read = serde_json::from_str(event).inspect_err(|error| {
        // The error itself may quote the event.
        let fault = format_args!("{:?} fault at column {}", error.classify(), error.column());
        tracing::error!(source = topic.source, subscription, %fault, "skipped a malformed event");
    });
    read.ok()
}

/// For a watch that has joined others, whose backlog is not its news.
pub(super) fn predates(event: &Occurrence, watch: &Watch) -> bool {
    event.timestamp.parse().is_ok_and(|at: Timestamp| match at.subsec_nanosecond() {
        // Many sources cut their times to the second.
        0 => at.as_second() < watch.created_at.as_second(),
        _ => at < watch.created_at,
    })
}
