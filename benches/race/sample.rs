//! Sample people and decisions of a town that does not exist. Each follows from a number.

use std::{net::SocketAddr, sync::LazyLock};

use aws_lc_rs::agreement::{ECDH_P256, PrivateKey};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub const SENDER: &str = "permits@riverton.example";
pub const OPERATOR: &str = "mailto:ops@riverton.example";
pub const CONDITIONS: &str = "Music ends at 22:00.";
/// What comes before the number in an email address, and in a push endpoint.
pub const BEFORE_NUMBER: &str = "sample-";

/// Hex digits that look random, and are the same each time.
pub fn digits(kind: &str, number: usize, count: usize) -> String {
    let seed = kind.bytes().fold(0_u64, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
    let mut random = fastrand::Rng::with_seed(seed.rotate_left(32) ^ number as u64);
    let mut digits = String::with_capacity(count);
    let mut bits = 0;
    for position in 0..count {
        bits = if position % 16 == 0 { random.u64(..) } else { bits >> 4 };
        digits.push(char::from(b"0123456789abcdef"[bits as usize % 16]));
    }
    digits
}

/// Shaped like the product's own.
pub fn id(prefix: &str, number: usize) -> String {
    [prefix, "_", &digits(prefix, number, 24)].concat()
}

pub fn email(number: usize) -> String {
    format!("{BEFORE_NUMBER}{number}@example.org")
}

/// As a browser gives it, with keys of its own.
pub fn push_subscription(service: SocketAddr, number: usize) -> Value {
    let key = PrivateKey::generate(&ECDH_P256).and_then(|key| key.compute_public_key());
    json!({
        "endpoint": format!("https://{service}/{}/{BEFORE_NUMBER}{number}", digits("push", number, 128)),
        "keys": {
            "p256dh": BASE64_URL_SAFE_NO_PAD.encode(key.expect("a key can be made")),
            "auth": BASE64_URL_SAFE_NO_PAD.encode(digits("auth", number, 16)),
        },
    })
}

/// Far enough ahead for any permit.
pub fn festival_day() -> &'static str {
    static DAY: LazyLock<String> = LazyLock::new(|| {
        (Timestamp::now() + SignedDuration::from_hours(60 * 24)).strftime("%F").to_string()
    });
    &DAY
}

/// The data of a `permit.decision`.
pub fn approval(number: usize, revision: usize) -> Value {
    json!({
        "application_id": id("app", number),
        "reference": reference(number),
        "revision": revision,
        "decision": "APPROVED",
        "status": "Approved",
        "detail": CONDITIONS,
        "permit": "Festival",
        "place": "Riverside Meadow",
        "starts_at": format!("{}T14:00:00+01:00", festival_day()),
        "ends_at": format!("{}T22:00:00+01:00", festival_day()),
        "status_url": status_url(number),
        "permit_url": format!("{}/permit.pdf", status_url(number)),
    })
}

pub fn subject(number: usize) -> String {
    format!("Approved: your permit application {}", reference(number))
}

/// For a peer, which has no templates of ours: about what lasthop writes.
pub fn letter(number: usize) -> String {
    let (day, reference) = (festival_day(), reference(number));
    let [seen, manage, stop] = ["notice", "manage", "unsubscribe"].map(|it| link(it, number));
    format!(
        "Your permit is approved\n\n\
         The permit office has approved your application: Festival at Riverside Meadow.\n\n\
         The office wrote:\n{CONDITIONS}\n\n\
         What to do next\nYou may use the land at the times below, on any conditions that the \
         office has set. Keep your reference with you on the day.\n\n\
         Continue to confirm that you have read this:\n{seen}\n\n\
         See your application:\n{}\n\n\
         Reference: {reference}\nPermit: Festival\nPlace: Riverside Meadow\n\
         Starts: {day}, 14:00\nEnds: {day}, 22:00\n\n\
         Riverton Permits sent you this because you asked to be told about this application.\n\n\
         Change how you are told:\n{manage}\n\nStop these emails:\n{stop}\n",
        status_url(number)
    )
}

/// Likewise, about what lasthop pushes.
pub fn notification(number: usize) -> Value {
    json!({"web_push": 8030, "notification": {
        "title": "Your permit is approved",
        "body": format!("Application {} is approved.", reference(number)),
        "navigate": link("notice", number),
        "tag": digits("tag", number, 32),
        "lang": "en",
        "data": {"seen_url": link("seen", number)},
    }})
}

fn reference(number: usize) -> String {
    format!("RIV-2027-{number:05}")
}

fn status_url(number: usize) -> String {
    format!("https://riverton.example/applications/{}", id("app", number))
}

fn link(page: &str, number: usize) -> String {
    format!("https://notify.riverton.example/{page}/{}", digits(page, number, 64))
}
