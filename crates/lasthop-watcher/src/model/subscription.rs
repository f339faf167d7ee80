//! What we follow at a source. Watches with the same topic and credential share one subscription.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{FromRow, text_id};
use lasthop_serve::tokens::{Token, sha256_hex};
use lasthop_wire::{
    events::{Object, canonical},
    signing::{Signed, Unverified, WebhookSecret},
};
use serde_json::json;

use super::{
    ids::{PersonHandle, SubscriptionId},
    person::PersonId,
    round::Round,
    topic::Topic,
};

const SECRET_LASTS: SignedDuration = SignedDuration::from_hours(30 * 24);
/// For webhooks that were signed before the source had the new secret.
const SECRETS_OVERLAP: SignedDuration = SignedDuration::from_hours(24);

text_id! {
    /// The source's id for a subscription.
    RemoteId
}

text_id! {
    /// One opening of a stream.
    StreamId
}

text_id! {
    /// One run of `lasthop serve`.
    NodeId
}

#[derive(Clone, FromRow)]
pub struct Subscription {
    pub id: SubscriptionId,
    #[row(flatten)]
    pub topic: Topic,
    #[row(rename = "token")]
    pub sealed_token: Option<Vec<u8>>,
    /// The person whose sign-in it uses.
    pub owner: Option<PersonHandle>,
    #[row(flatten)]
    pub secrets: Secrets,
    /// `None` until the source has accepted a webhook subscription.
    pub remote_id: Option<RemoteId>,
    pub has_own_callback: bool,
    /// When the source drops the webhook subscription, unless we refresh it first.
    pub lapses_at: Option<Timestamp>,
    /// The one stream whose events count, and the node that holds it.
    pub stream_id: Option<StreamId>,
    pub stream_node: Option<NodeId>,
    /// The error that the subscription's stream has reported, until the error has passed.
    pub stream_error: Option<String>,
    /// Whether polls make up for the events that webhooks miss.
    pub is_polled: bool,
    /// Webhooks never move the cursor, because a webhook's cursor also skips the events that the
    /// source gave up on sending.
    pub cursor: Option<String>,
    /// The cursor has changed with no new event, so saving it can wait for the commit at the end of
    /// the check.
    #[row(skip)]
    pub has_unsaved_cursor: bool,
    /// When the last check that worked began.
    pub polled_at: Option<Timestamp>,
    /// Whether no node has served for a while since `polled_at`. Set only where there is no cursor.
    pub was_unattended: bool,
    /// How often the source has terminated the subscription since a subscription last stayed up.
    #[row(rename = "endings")]
    pub terminations: u32,
    /// Checks in a row that have failed.
    pub failures: u32,
    /// How often a check has been asked for.
    pub requests: i64,
    #[row(flatten)]
    pub round: Round,
}

/// The webhook secret, which is replaced every month.
#[derive(Clone, FromRow)]
pub struct Secrets {
    #[row(parse, rename = "secret")]
    pub current: WebhookSecret,
    #[row(parse, rename = "old_secret")]
    old: Option<WebhookSecret>,
    #[row(rename = "secret_at")]
    since: Timestamp,
}

/// What a watch asks of its source. Watches with the same identity share a subscription.
pub struct Interest<'a> {
    /// With the arguments that the source's profile adds.
    pub topic: Topic,
    pub access: Access<'a>,
}

/// The credential that a watch uses. Only the config's is shared between people.
#[derive(Clone)]
pub enum Access<'a> {
    Configured,
    /// The host has given it for this watch.
    Token(&'a PersonId, &'a Token),
    SignedIn(PersonHandle),
}

impl Subscription {
    /// Whether the source has never answered for it.
    pub fn is_new(&self) -> bool {
        self.polled_at.is_none()
    }

    pub fn uses_configured_access(&self) -> bool {
        self.sealed_token.is_none() && self.owner.is_none()
    }

    /// Whether a poll can fetch what a webhook or a stream has missed.
    pub fn can_replay(&self) -> bool {
        self.is_polled && self.cursor.is_some()
    }

    /// Whether a request with no cursor gives the current state, which makes up for a gap. A profile's
    /// arguments ask for that, and a watch's own arguments can undo it.
    pub fn gets_current_state(&self, profile_arguments: &Object) -> bool {
        let is_sent = |(name, value)| self.topic.arguments.get(name) == Some(value);
        !profile_arguments.is_empty() && profile_arguments.iter().all(is_sent)
    }

    /// Whether the next poll makes up for a webhook that we could not use.
    pub fn recovers_by_polling(&self, profile_arguments: &Object) -> bool {
        self.can_replay() || (self.is_polled && self.gets_current_state(profile_arguments))
    }

    pub fn callback_url(&self, shared_url: &str) -> String {
        let own = self.has_own_callback.then(|| format!("?{}", self.id));
        format!("{shared_url}{}", own.unwrap_or_default())
    }

    /// For a subscription with the same remote id: whether both are one webhook at the source.
    pub fn shares_webhook_with(&self, other: &Self) -> bool {
        self.id != other.id
            && self.topic == other.topic
            && !(self.has_own_callback || other.has_own_callback)
    }
}

impl Secrets {
    pub fn verify(
        &self,
        message: &Signed,
        signatures: &str,
        now: Timestamp,
    ) -> Result<(), Unverified> {
        let by = |secret: &WebhookSecret| secret.verify(message, signatures, now);
        by(&self.current).or_else(|fault| self.old.as_ref().map_or(Err(fault), by))
    }

    pub fn is_due_for_rotation(&self, now: Timestamp) -> bool {
        self.old.is_none() && now >= self.since + SECRET_LASTS
    }

    pub fn can_drop_old(&self, now: Timestamp) -> bool {
        self.old.is_some() && now >= self.since + SECRETS_OVERLAP
    }
}

impl Interest<'_> {
    pub fn identity(&self) -> String {
        let Topic { source, target, arguments } = &self.topic;
        let owner = match &self.access {
            Access::Configured => json!(null),
            Access::Token(person, _) => json!(person),
            Access::SignedIn(handle) => json!([handle]),
        };
        sha256_hex(json!([source, target, canonical(arguments), owner]).to_string())
    }
}
