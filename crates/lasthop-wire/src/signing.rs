//! Standard Webhooks signatures.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use aws_lc_rs::{constant_time, hmac, rand};
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "whsec_";
const KEY_BYTES: RangeInclusive<usize> = 24..=64;
const TOLERANCE_SECONDS: u64 = 300;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct WebhookSecret(Vec<u8>);

#[derive(Debug, thiserror::Error)]
#[error("a webhook secret is `whsec_` followed by 24 to 64 random bytes in base64")]
pub struct InvalidSecret;

/// The parts of a webhook that a signature covers, exactly as they travel.
pub struct Signed<'a> {
    pub id: &'a str,
    pub timestamp: &'a str,
    pub body: &'a [u8],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unverified {
    #[error("webhook-timestamp must be Unix seconds within 5 minutes of now")]
    Stale,
    #[error("webhook-signature holds no signature made with this subscription's secret")]
    Forged,
}

impl WebhookSecret {
    pub fn generate() -> Self {
        let mut key = vec![0; 32];
        rand::fill(&mut key).expect("the system provides randomness");
        Self(key)
    }

    pub fn of(key: [u8; 32]) -> Self {
        Self(key.into())
    }

    pub fn sign(&self, message: &Signed) -> String {
        let mut mac = hmac::Context::with_key(&hmac::Key::new(hmac::HMAC_SHA256, &self.0));
        for part in [message.id, ".", message.timestamp, "."] {
            mac.update(part.as_bytes());
        }
        mac.update(message.body);
        format!("v1,{}", BASE64_STANDARD.encode(mac.sign()))
    }

    /// Accepts a fresh message if any one of the space-separated `signatures` is right.
    pub fn verify(
        &self,
        message: &Signed,
        signatures: &str,
        now: Timestamp,
    ) -> Result<(), Unverified> {
        let sent: i64 = message.timestamp.parse().map_err(|_| Unverified::Stale)?;
        if sent.abs_diff(now.as_second()) > TOLERANCE_SECONDS {
            return Err(Unverified::Stale);
        }
        let expected = self.sign(message);
        let is_expected = |given: &str| {
            constant_time::verify_slices_are_equal(given.as_bytes(), expected.as_bytes()).is_ok()
        };
        signatures.split(' ').any(is_expected).then_some(()).ok_or(Unverified::Forged)
    }
}

impl FromStr for WebhookSecret {
    type Err = InvalidSecret;

    fn from_str(text: &str) -> Result<Self, InvalidSecret> {
        text.strip_prefix(PREFIX)
            .and_then(|encoded| BASE64_STANDARD.decode(encoded).ok())
            .filter(|key| KEY_BYTES.contains(&key.len()))
            .map(Self)
            .ok_or(InvalidSecret)
    }
}

impl TryFrom<String> for WebhookSecret {
    type Error = InvalidSecret;

    fn try_from(text: String) -> Result<Self, InvalidSecret> {
        text.parse()
    }
}

impl From<WebhookSecret> for String {
    fn from(secret: WebhookSecret) -> Self {
        format!("{PREFIX}{}", BASE64_STANDARD.encode(secret.0))
    }
}

impl fmt::Debug for WebhookSecret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("WebhookSecret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // The Standard Webhooks test vector.
    const SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    const SIGNATURE: &str = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
    const SENT: i64 = 1614265330;
    const MESSAGE: Signed = Signed {
        id: "msg_p5jXN8AQM9LWM0D4loKWxJek",
        timestamp: "1614265330",
        body: br#"{"test": 2432232314}"#,
    };

    fn verify(message: &Signed, signatures: &str, now: i64) -> Result<(), Unverified> {
        let secret: WebhookSecret = SECRET.parse().unwrap();
        secret.verify(message, signatures, Timestamp::from_second(now).unwrap())
    }

    #[test]
    fn the_published_vector_signs_and_verifies() {
        assert_eq!(SECRET.parse::<WebhookSecret>().unwrap().sign(&MESSAGE), SIGNATURE);
        assert_eq!(verify(&MESSAGE, SIGNATURE, SENT), Ok(()));
    }

    #[test]
    fn a_generated_secret_signs_as_the_reference_library_does() {
        let secret = WebhookSecret::generate();
        let reference = standardwebhooks::Webhook::new(&String::from(secret.clone())).unwrap();
        assert_eq!(secret.sign(&MESSAGE), reference.sign(MESSAGE.id, SENT, MESSAGE.body).unwrap());
    }

    #[test]
    fn an_empty_or_partial_signature_is_refused() {
        for signatures in ["", "v1,", "v1", " ", &SIGNATURE[..20], &SIGNATURE.replace("v1", "v2")] {
            assert_eq!(verify(&MESSAGE, signatures, SENT), Err(Unverified::Forged));
        }
    }

    #[test]
    fn the_last_of_three_signatures_suffices() {
        let signatures = format!("v1,AAAA v1a,BBBB {SIGNATURE}");
        assert_eq!(verify(&MESSAGE, &signatures, SENT), Ok(()));
    }

    #[test]
    fn a_changed_body_or_id_is_refused() {
        for changed in [Signed { body: b"{}", ..MESSAGE }, Signed { id: "msg_2", ..MESSAGE }] {
            assert_eq!(verify(&changed, SIGNATURE, SENT), Err(Unverified::Forged));
        }
    }

    #[test]
    fn five_minutes_either_way_is_the_limit() {
        for now in [SENT - 300, SENT + 300] {
            assert_eq!(verify(&MESSAGE, SIGNATURE, now), Ok(()));
        }
        for now in [SENT - 301, SENT + 301] {
            assert_eq!(verify(&MESSAGE, SIGNATURE, now), Err(Unverified::Stale));
        }
        for timestamp in ["", "soon", "-9223372036854775808"] {
            let message = Signed { timestamp, ..MESSAGE };
            assert_eq!(verify(&message, SIGNATURE, SENT), Err(Unverified::Stale));
        }
    }

    #[test]
    fn an_empty_short_long_or_unprefixed_secret_is_refused() {
        let of = |bytes| format!("whsec_{}", BASE64_STANDARD.encode(vec![7; bytes]));
        for text in ["", "whsec_", &of(23), &of(65), &SECRET[6..], "whsec_not base64"] {
            assert!(text.parse::<WebhookSecret>().is_err(), "{text}");
        }
        assert!(of(24).parse::<WebhookSecret>().is_ok() && of(64).parse::<WebhookSecret>().is_ok());
    }
}
