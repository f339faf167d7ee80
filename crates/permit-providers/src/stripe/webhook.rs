//! Stripe's signed webhook. It only says where to look: what holds is then asked of Stripe, so
//! events may come twice or in any order.

use aws_lc_rs::hmac;
use jiff::Timestamp;
use lasthop_serve::tokens::Token;
use serde::Deserialize;

use super::objects::Object;

const TOLERANCE_SECONDS: u64 = 300;

/// Where to look.
pub enum Hint {
    /// At our attempt or refund.
    Ours { key: String, charge_id: Option<String> },
    /// At the disputes and refunds of this PaymentIntent.
    Charge(String),
}

#[derive(Deserialize)]
struct Event {
    r#type: String,
    data: Data,
}

#[derive(Deserialize)]
struct Data {
    object: Subject,
}

#[derive(Deserialize)]
struct Subject {
    #[serde(flatten)]
    object: Object,
    payment_intent: Option<serde_json::Value>,
}

pub fn is_signed(secret: &Token, body: &[u8], header: &str, now: Timestamp) -> bool {
    let parts = |name| {
        let pairs = header.split(',').filter_map(|part| part.trim().split_once('='));
        pairs.filter(move |(key, _)| *key == name).map(|(_, value)| value)
    };
    let is_recent = |time: &&str| {
        time.parse().is_ok_and(|at| now.as_second().abs_diff(at) <= TOLERANCE_SECONDS)
    };
    let Some(time) = parts("t").next().filter(is_recent) else { return false };
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.reveal().as_bytes());
    let signed = [time.as_bytes(), b".", body].concat();
    parts("v1")
        .filter_map(|tag| hex::decode(tag).ok())
        .any(|tag| hmac::verify(&key, &signed, &tag).is_ok())
}

pub fn hint_in(body: &[u8]) -> Option<Hint> {
    let Event { r#type: kind, data: Data { object } } = serde_json::from_slice(body).ok()?;
    let Subject { object, payment_intent } = object;
    match object.key() {
        // A charge has a copy of its PaymentIntent's metadata.
        Some(key) if !kind.starts_with("charge.") || kind.starts_with("charge.refund.") => {
            let charge_id = (kind == "payment_intent.succeeded").then(|| object.id.clone());
            Some(Hint::Ours { key: key.to_owned(), charge_id })
        }
        _ => Some(Hint::Charge(payment_intent?.as_str()?.to_owned())),
    }
}
