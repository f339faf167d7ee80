//! A webhook subscription: its id, how long it lasts, and how many a caller may hold.

use jiff::{SignedDuration, Timestamp};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::{
    events::{Object, SubscribeParams, canonical},
    signing::WebhookSecret,
};
use serde_json::json;

use super::{
    event,
    ids::{ApplicationId, SubscriptionId},
    principal::{Principal, Role},
};

/// How long a replaced secret still signs, so that deliveries under way verify with either.
pub const SECRET_OVERLAP: SignedDuration = SignedDuration::from_mins(5);
/// Given as the application's id, it lets a watcher try its callback. Nothing is stored.
const CALLBACK_CHECK: &str = "callback-check";
const SHORTEST_TTL_MS: u64 = 1000;
const LONGEST_TTL_MS: u64 = 24 * 3_600_000;
const MOST_PER_CITIZEN: u32 = 32;

pub struct Subscription<'a> {
    pub id: &'a SubscriptionId,
    pub subscriber: &'a Principal,
    pub url: &'a str,
    /// The URL's origin, which is the lane of the subscription's webhooks.
    pub origin: &'a str,
    pub application_id: &'a ApplicationId,
    pub secret: &'a WebhookSecret,
    pub expires_at: Timestamp,
}

/// The same request from the same caller gives the same id, so a repeat refreshes.
pub fn id_of(caller: &Principal, url: &str, name: &str, arguments: &Object) -> SubscriptionId {
    let key = json!([caller.to_string(), url, name, canonical(arguments)]);
    format!("sub_{}", &sha256_hex(key.to_string())[..32]).into()
}

pub fn is_callback_check(caller: &Principal, request: &SubscribeParams) -> bool {
    caller.role == Role::Watcher
        && request.name == event::NAME
        && request.arguments.get("application_id").is_some_and(|id| id == CALLBACK_CHECK)
}

pub fn expiry(requested_ttl_ms: Option<u64>, now: Timestamp) -> Timestamp {
    let ttl_ms = requested_ttl_ms.unwrap_or(LONGEST_TTL_MS).clamp(SHORTEST_TTL_MS, LONGEST_TTL_MS);
    now + SignedDuration::from_millis(ttl_ms.cast_signed())
}

/// A watcher follows applications for everyone, so it has no quota.
pub fn quota(caller: &Principal) -> Option<u32> {
    (caller.role != Role::Watcher).then_some(MOST_PER_CITIZEN)
}
