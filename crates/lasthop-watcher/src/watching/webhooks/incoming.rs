//! A webhook as it comes in, and whose it is.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_wire::signing::{Signed, Unverified};

use crate::{
    model::{
        signer::Signer,
        subscription::{RemoteId, Subscription},
    },
    watching::{reporting::Reporter, sources::Sources, vault::Vault},
};

/// What it takes to receive a webhook.
#[derive(Clone)]
pub struct Intake {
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

impl Intake {
    /// The candidate whose secret signed the message.
    pub(super) fn verify<'a>(
        &self,
        candidates: &'a [Subscription],
        message: &Signed,
        signatures: &str,
    ) -> Result<&'a Subscription, Unverified> {
        let mut fault = Unverified::Forged;
        for candidate in candidates {
            match candidate.secrets.verify(message, signatures, self.clock.now()) {
                Ok(()) => return Ok(candidate),
                Err(unverified) => fault = unverified,
            }
        }
        Err(fault)
    }
}

/// The addressee, and those of the candidates that are one webhook with it at the source.
pub(super) fn concerned<'a>(
    candidates: &'a [Subscription],
    addressee: &Subscription,
) -> Vec<&'a Subscription> {
    let is_concerned =
        |it: &&Subscription| it.id == addressee.id || addressee.shares_webhook_with(it);
    candidates.iter().filter(is_concerned).collect()
}
