//! Voluntary Application Server Identification (RFC 8292).

use std::{collections::HashMap, sync::Mutex};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jiff::{SignedDuration, Timestamp};
use reqwest::header::HeaderValue;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::channel::{KeyId, SigningKey, is_sample_domain};

/// Push services accept a token that lasts at most 24 hours, and Apple wants a new token no more
/// than once an hour.
const VALID_FOR: SignedDuration = SignedDuration::from_hours(12);
const REUSED_FOR: SignedDuration = SignedDuration::from_hours(6);

/// How a push service can reach the operator.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Subject(String);

impl TryFrom<String> for Subject {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match Url::parse(&text) {
            Ok(url)
                if url.scheme() == "https"
                    || (url.scheme() == "mailto" && url.path().contains('@')) =>
            {
                Ok(Self(text))
            }
            _ => Err("expected mailto:ADDRESS or an https URL"),
        }
    }
}

impl Default for Subject {
    fn default() -> Self {
        Self("mailto:lasthop@localhost".into())
    }
}

impl Subject {
    /// Apple's push service refuses such a subject.
    pub fn is_local(&self) -> bool {
        self.0.split(['@', '/', ':']).any(|part| part.eq_ignore_ascii_case("localhost"))
    }

    pub fn is_a_sample(&self) -> bool {
        self.0.split(['@', '/', ':', '?']).any(|part| part.contains('.') && is_sample_domain(part))
    }
}

/// The tokens that have been signed, for each key and push service.
pub struct Vapid {
    subject: Subject,
    issued: Mutex<HashMap<(KeyId, String), Issued>>,
}

struct Issued {
    authorization: HeaderValue,
    at: Timestamp,
}

impl Vapid {
    pub fn new(subject: Subject) -> Self {
        Self { subject, issued: Mutex::default() }
    }

    /// The `Authorization` header for the push service at `origin`.
    pub fn authorization(
        &self,
        id: KeyId,
        key: &SigningKey,
        origin: String,
        now: Timestamp,
    ) -> HeaderValue {
        let is_fresh = |issued: &Issued| now.duration_since(issued.at).abs() < REUSED_FOR;
        let (mut all, place) = (self.issued.lock().expect("never poisoned"), (id, origin));
        if let Some(issued) = all.get(&place).filter(|issued| is_fresh(issued)) {
            return issued.authorization.clone();
        }
        let token = self.token(key, &place.1, now);
        let authorization = format!("vapid t={token}, k={}", key.public_key());
        let authorization = HeaderValue::try_from(authorization).expect("it is printable ASCII");
        all.retain(|_, issued| is_fresh(issued));
        all.insert(place, Issued { authorization: authorization.clone(), at: now });
        authorization
    }

    fn token(&self, key: &SigningKey, origin: &str, now: Timestamp) -> String {
        let expiry = (now + VALID_FOR).as_second();
        let claims = json!({"aud": origin, "exp": expiry, "sub": self.subject.0});
        let signed = format!(
            "{}.{}",
            BASE64.encode(r#"{"typ":"JWT","alg":"ES256"}"#),
            BASE64.encode(claims.to_string())
        );
        format!("{signed}.{}", key.sign(signed.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_reused_at_its_own_origin_until_it_is_half_spent() {
        let key = SigningKey::new(&SigningKey::generate()).unwrap();
        let vapid = Vapid::new(Subject("mailto:ops@example.org".into()));
        let at = |origin: &str, hours| {
            let now = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hours);
            vapid.authorization(KeyId(1), &key, origin.into(), now)
        };

        let first = at("https://a.example", 0);
        assert_ne!(at("https://b.example", 0), first);
        assert_eq!(at("https://a.example", 5), first);
        assert_ne!(at("https://a.example", 6), first);
    }
}
