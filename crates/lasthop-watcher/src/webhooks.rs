//! Receives a source's webhook: verify it, store it, and only then acknowledge it.

use std::slice;

use lasthop_wire::{
    events::{ChallengeEcho, Control, WebhookBody},
    signing::{Signed, Unverified},
};

use crate::{
    sources::Source,
    subscriptions::{self, Subscription},
    watcher::Watcher,
    ways::Way,
};

pub struct Incoming<'a> {
    pub source: &'a str,
    pub subscription_id: &'a str,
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

impl Watcher {
    /// Gives the echo if the webhook is a challenge.
    pub async fn receive(
        &self,
        incoming: &Incoming<'_>,
    ) -> Result<Option<ChallengeEcho>, Rejection> {
        let source = self.sources.get(incoming.source).ok_or(Rejection::NoSuchSource)?;
        let outcome = self.verify_and_store(source, incoming).await;
        match outcome {
            Ok(None) => source.unstored.note_success(),
            Err(Rejection::Database(_)) => source.unstored.note_failure(self.clock.now()),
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
        let (known, signer) = self.verify(incoming, is_challenge).await?;
        let signer = &known[signer];

        // A poll from a cursor would come upon the same event, and warn of it then.
        if body.is_err() && !signer.can_catch_up() {
            let transaction = self.database.write().await?;
            self.warn_of_gap(&transaction, &signer.id, Way::Webhook).await?;
            transaction.commit().await?;
        }
        let body = match body? {
            WebhookBody::Event(event) if signer.topic.target.event() != Some(&event.name) => {
                return Err(Rejection::OtherEvent);
            }
            WebhookBody::Control(Control::Verification { challenge }) => {
                return Ok(Some(ChallengeEcho { challenge }));
            }
            WebhookBody::Control(Control::Unknown) => return Ok(None),
            body => body,
        };
        let transaction = self.database.write().await?;
        let is_signer = |subscription: &Subscription| subscription.id == signer.id;
        for subscription in
            known.iter().filter(|it| is_signer(it) || signer.shares_webhook_with(it))
        {
            // One with another token may be another user's, so it learns only that it must look.
            let is_meant = is_signer(subscription) || self.have_same_token(subscription, signer);
            let (id, now) = (&subscription.id, self.clock.now());
            match &body {
                WebhookBody::Event(event) if is_meant => {
                    self.plan_for_all(&transaction, source, id, slice::from_ref(event), |_, _| {
                        true
                    })
                    .await?;
                }
                WebhookBody::Control(Control::Terminated(termination)) => {
                    subscription.note_ending(&transaction, termination, now).await?;
                }
                _ => {
                    let is_mended =
                        subscription.is_polled && source.gives_what_stands(subscription);
                    if !(subscription.can_catch_up() || is_mended) {
                        self.warn_of_gap(&transaction, id, Way::Webhook).await?;
                    }
                    subscriptions::queue_check(&transaction, incoming.source, id, now).await?;
                }
            }
        }
        transaction.commit().await?;
        Ok(None)
    }

    /// The subscriptions that the message may be for, and the place of the one whose secret signed it.
    async fn verify(
        &self,
        incoming: &Incoming<'_>,
        is_challenge: bool,
    ) -> Result<(Vec<Subscription>, usize), Rejection> {
        let mut candidates =
            Subscription::known_as(&self.database, incoming.source, incoming.subscription_id)
                .await?;
        if is_challenge {
            // A challenge comes while we subscribe, before we have been told the id.
            candidates.extend(Subscription::being_checked(&self.database, incoming.source).await?);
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
