//! Receives a source's webhook: verify it, store it, and only then acknowledge it.

use std::{slice, sync::Arc};

use lasthop_db::{Clock, Database, Transaction};
use lasthop_wire::{
    events::{ChallengeEcho, Control, WebhookBody},
    signing::{Signed, Unverified},
};

use super::{
    reporting::Reporter,
    sources::{Source, Sources},
    subscriptions::{collisions::have_same_token, terminations},
    vault::Vault,
};
use crate::{
    model::{
        signer::Signer,
        subscription::{RemoteId, Subscription},
        watch::Way,
    },
    store::{self, queues::CHECKS},
};

#[derive(Clone)]
pub struct Webhooks {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub signer: Signer,
    pub reporter: Reporter,
}

pub struct Incoming<'a> {
    pub source: &'a str,
    /// Empty if the header is missing, as it may be from a challenge.
    pub remote_id: RemoteId,
    pub message: Signed<'a>,
    pub signatures: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("there is no source with this name")]
    NoSuchSource,
    /// A source may post before its answer to `events/subscribe` has reached us.
    #[error("X-MCP-Subscription-Id names no subscription that is known yet: try again")]
    NotKnownYet,
    #[error(transparent)]
    Unverified(#[from] Unverified),
    #[error("the body is not an MCP event: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the event's name is not the one that was subscribed to")]
    OtherEvent,
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl Webhooks {
    /// Gives the echo if the webhook is a challenge.
    pub async fn receive(
        &self,
        incoming: &Incoming<'_>,
    ) -> Result<Option<ChallengeEcho>, Rejection> {
        let source = self.sources.get(incoming.source).ok_or(Rejection::NoSuchSource)?;
        let outcome = self.verify_and_store(source, incoming).await;
        match outcome {
            Ok(None) => source.dropped_webhooks.note_success(),
            Err(Rejection::Database(_)) => source.dropped_webhooks.note_failure(self.clock.now()),
            _ => {}
        }
        outcome
    }

    async fn verify_and_store(
        &self,
        source: &Source,
        incoming: &Incoming<'_>,
    ) -> Result<Option<ChallengeEcho>, Rejection> {
        let body = WebhookBody::parse(incoming.message.body);
        if let Ok(WebhookBody::Control(Control::Verification { challenge })) = &body
            && let secret = self.signer.probe_secret(incoming.source)
            && secret.verify(&incoming.message, incoming.signatures, self.clock.now()).is_ok()
        {
            return Ok(Some(ChallengeEcho { challenge: challenge.clone() }));
        }
        let is_challenge = matches!(body, Ok(WebhookBody::Control(Control::Verification { .. })));
        let (known, place) = self.verify(source, incoming, is_challenge).await?;
        let addressee = &known[place];

        // A poll from a cursor would come upon the same event, and warn of it then.
        if body.is_err() && !addressee.can_replay() {
            let transaction = self.database.write().await?;
            self.reporter.warn_of_gap(&transaction, &addressee.id, Way::Webhook).await?;
            transaction.commit().await?;
        }
        let body = match body? {
            WebhookBody::Event(event) if addressee.topic.target.event() != Some(&event.name) => {
                return Err(Rejection::OtherEvent);
            }
            WebhookBody::Control(Control::Verification { challenge }) => {
                return Ok(Some(ChallengeEcho { challenge }));
            }
            WebhookBody::Control(Control::Unknown) => return Ok(None),
            body => body,
        };
        let transaction = self.database.write().await?;
        let is_concerned =
            |it: &&Subscription| it.id == addressee.id || addressee.shares_webhook_with(it);
        for subscription in known.iter().filter(is_concerned) {
            let may_read = subscription.id == addressee.id
                || have_same_token(&self.vault, subscription, addressee);
            self.store(&transaction, source, subscription, &body, may_read).await?;
        }
        transaction.commit().await?;
        Ok(None)
    }

    /// A subscription with another token may be another user's. It may not read the event, and learns
    /// only that it must check.
    async fn store(
        &self,
        transaction: &Transaction,
        source: &Source,
        subscription: &Subscription,
        body: &WebhookBody,
        may_read: bool,
    ) -> lasthop_db::Result<()> {
        let (id, now) = (&subscription.id, self.clock.now());
        match body {
            WebhookBody::Event(event) if may_read => {
                let events = slice::from_ref(event);
                self.reporter.report_events(transaction, source, id, events, |_, _| true).await
            }
            WebhookBody::Control(Control::Terminated(termination)) => {
                terminations::note(transaction, subscription, termination, now).await
            }
            _ => {
                if !subscription.recovers_by_polling(&source.profile.rules.arguments) {
                    self.reporter.warn_of_gap(transaction, id, Way::Webhook).await?;
                }
                store::checks::queue(transaction, &source.name, id, now).await
            }
        }
    }

    /// The subscriptions that the message may be for, and the place of the one whose secret signed it.
    async fn verify(
        &self,
        source: &Source,
        incoming: &Incoming<'_>,
        is_challenge: bool,
    ) -> Result<(Vec<Subscription>, usize), Rejection> {
        let mut candidates =
            store::subscriptions::known_as(&self.database, &source.name, &incoming.remote_id)
                .await?;
        if is_challenge {
            // A challenge comes while we subscribe, before we have been told the id.
            for id in CHECKS.in_flight(&self.database, source.name.as_str()).await? {
                candidates.extend(store::subscriptions::find(&self.database, &id.into()).await?);
            }
        } else if candidates.is_empty() {
            return Err(Rejection::NotKnownYet);
        }
        let mut fault = Unverified::Forged;
        for (place, candidate) in candidates.iter().enumerate() {
            match candidate.secrets.verify(&incoming.message, incoming.signatures, self.clock.now())
            {
                Ok(()) => return Ok((candidates, place)),
                Err(unverified) => fault = unverified,
            }
        }
        Err(fault.into())
    }
}
