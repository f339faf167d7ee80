//! The last hop: word a delivery, send it outside any transaction, and act on the outcome.

use std::sync::Arc;

use anyhow::Context;
use aws_lc_rs::hmac;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use lasthop_channels::{
    Outcome,
    email::{Mail, Mailer},
    push::Notification,
};
use lasthop_db::{Job, Next, Queue, Result, Transaction, Work};
use lasthop_serve::tokens::random_bytes;
use lasthop_wire::events::canonical;
use serde_json::json;

use crate::{
    contacts::{self, Address, EMAIL_LANE},
    deliveries::{self, DeliveryState, Outgoing},
    profiles::News,
    watcher::Watcher,
};

/// While our own set-up is wrong, the wait grows with the notice's age, between these.
const SHORTEST_HOLD: SignedDuration = SignedDuration::from_secs(8);
const LONGEST_HOLD: SignedDuration = SignedDuration::from_mins(10);

pub struct Outbox {
    watcher: Arc<Watcher>,
    mailer: Mailer,
    message_id_key: hmac::Key,
}

impl Outbox {
    pub async fn open(watcher: Arc<Watcher>) -> Result<Self> {
        let key = watcher.database.key("message_id", || random_bytes(32)).await?;
        let mailer = Mailer::new(watcher.settings.email.clone());
        Ok(Self { watcher, mailer, message_id_key: hmac::Key::new(hmac::HMAC_SHA256, &key) })
    }

    /// An error is a fault in the config or in a profile.
    async fn send(&self, outgoing: &Outgoing, now: Timestamp) -> anyhow::Result<Outcome> {
        let Watcher { settings, sources, pusher, .. } = &*self.watcher;
        let source = sources.get(outgoing.source.as_str());
        let source =
            source.with_context(|| format!("the config has no [sources.{}]", outgoing.source))?;
        let letter = source.profile.word(&News {
            event: &outgoing.event,
            data: &outgoing.data,
            sender: settings.email.from.name(),
            time_zone: outgoing.time_zone.as_ref().and_then(|name| TimeZone::get(name).ok()),
        });
        let id = self.message_id(outgoing);

        Ok(match &outgoing.address {
            Address::Email(address) => {
                let (text, html) = source.profile.mail_bodies(&letter)?;
                let mail =
                    Mail { id, date: outgoing.created_at, subject: letter.subject, text, html };
                self.mailer.send(address, mail).await
            }
            Address::Push(subscription) => {
                let link = letter.link.filter(|link| Notification::link_fits(link));
                let navigate = link.unwrap_or_else(|| settings.public_url.join("/"));
                let notification =
                    Notification { title: letter.heading, body: letter.push, navigate, tag: id };
                pusher.send(subscription, notification, now).await
            }
        })
    }

    /// The `Message-ID`, or the push `Topic` and tag. It depends on no row and no watch, so a
    /// repeat after a crash or a restore is recognisably the same message. The data is part of it,
    /// because an event's id need be unique only within one subscription.
    fn message_id(&self, outgoing: &Outgoing) -> String {
        let Outgoing { source, event, event_id, data, address, .. } = outgoing;
        let what_and_to_whom =
            json!([source, event, event_id, canonical(data), address.identity()]).to_string();
        BASE64_URL_SAFE_NO_PAD
            .encode(&hmac::sign(&self.message_id_key, what_and_to_whom.as_bytes()).as_ref()[..24])
    }

    /// The delivery's new state and, if it stays queued, when to try again.
    fn judge(
        &self,
        outgoing: &Outgoing,
        outcome: &Outcome,
        now: Timestamp,
    ) -> (DeliveryState, Option<Next>) {
        match outcome {
            Outcome::Sent => (DeliveryState::Sent, None),
            Outcome::Refused(_) | Outcome::Dead(_) => (DeliveryState::Failed, None),
            Outcome::Retry { not_before, .. } => {
                match self.watcher.settings.deliveries.retry.retry_at(outgoing.attempts, now) {
                    Some(at) => {
                        (DeliveryState::Queued, Some(Next::Retry(at.max(not_before.unwrap_or(at)))))
                    }
                    None => (DeliveryState::Failed, None),
                }
            }
            Outcome::Misconfigured(_) => {
                let hold = (now.duration_since(outgoing.created_at) / 10)
                    .clamp(SHORTEST_HOLD, LONGEST_HOLD);
                (DeliveryState::Queued, Some(Next::Wait(now + hold)))
            }
        }
    }
}

impl Work for Outbox {
    const QUEUE: Queue = Queue("deliveries");
    const LOOK_EVERY: SignedDuration = SignedDuration::from_secs(1);

    /// `None` if all that was queued has been cancelled since.
    type Report = Option<(Outgoing, Outcome)>;

    fn concurrency(&self, lane: &str) -> usize {
        let settings = &self.watcher.settings;
        if lane == EMAIL_LANE { settings.email.connections } else { settings.push.concurrency }
            .get()
            .into()
    }

    async fn attempt(&self, job: &Job, now: Timestamp) -> Result<Self::Report> {
        let Some(outgoing) = Outgoing::first_of(&self.watcher.database, &job.subject).await? else {
            return Ok(None);
        };
        let outcome = self.send(&outgoing, now).await;
        Ok(Some((
            outgoing,
            outcome.unwrap_or_else(|fault| Outcome::Misconfigured(format!("{fault:#}"))),
        )))
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: Self::Report,
        now: Timestamp,
    ) -> Result<Next> {
        let Some((mut outgoing, outcome)) = report else { return Ok(Next::Done) };
        let (state, again) = self.judge(&outgoing, &outcome, now);
        outgoing.attempts += u32::from(!matches!(outcome, Outcome::Misconfigured(_)));
        outgoing.update(transaction, state, outcome.reason(), now).await?;
        if let Outcome::Dead(reason) = &outcome {
            contacts::mark_dead(transaction, &outgoing.contact_id, reason).await?;
        }
        log(&outgoing, state, &outcome);

        Ok(match again {
            Some(next) => next,
            None if deliveries::any_queued(transaction, &job.subject).await? => Next::Continue,
            None => Next::Done,
        })
    }
}

fn log(outgoing: &Outgoing, state: DeliveryState, outcome: &Outcome) {
    let (notice, contact, kind) =
        (outgoing.notice_id, &outgoing.contact_id, outgoing.address.kind());
    let reason = outcome.reason();
    match (state, outcome) {
        (DeliveryState::Sent, _) => tracing::info!(notice, contact, kind, "sent"),
        (_, Outcome::Misconfigured(_)) => {
            tracing::error!(notice, contact, kind, reason, "held until the set-up is mended")
        }
        (DeliveryState::Queued, _) => {
            tracing::warn!(notice, contact, kind, reason, "not sent yet, and will be retried")
        }
        _ => tracing::warn!(notice, contact, kind, reason, "gave up on a delivery"),
    }
}
