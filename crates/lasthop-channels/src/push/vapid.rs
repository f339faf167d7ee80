//! Voluntary Application Server Identification (RFC 8292).

use std::{collections::HashMap, sync::Mutex};

use aws_lc_rs::{
    error::KeyRejected,
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::is_sample_domain;

/// Push services take at most 24 hours, and Apple wants a new token no more than once an hour.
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

impl Subject {
    /// Apple's push service refuses such a subject.
    pub fn is_local(&self) -> bool {
        self.0.split(['@', '/', ':']).any(|part| part.eq_ignore_ascii_case("localhost"))
    }

    pub fn is_a_sample(&self) -> bool {
        self.0.split(['@', '/', ':', '?']).any(|part| part.contains('.') && is_sample_domain(part))
    }
}

/// One key pair, and the tokens that it has signed.
pub struct Vapid {
    key: EcdsaKeyPair,
    public_key: String,
    by_origin: Mutex<HashMap<String, Issued>>,
}

struct Issued {
    authorization: String,
    at: Timestamp,
}

impl Vapid {
    /// A new private key, as PKCS #8.
    pub fn generate() -> Vec<u8> {
        let key = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new());
        key.expect("the system provides randomness").as_ref().to_vec()
    }

    pub fn new(pkcs8: &[u8]) -> Result<Self, KeyRejected> {
        let key = EcdsaKeyPair::from_pkcs8(&ES256, pkcs8)?;
        Ok(Self { public_key: BASE64.encode(key.public_key()), key, by_origin: Mutex::default() })
    }

    /// The `applicationServerKey` that a browser subscribes with.
    pub fn public_key(&self) -> &str {
        &self.public_key
    }

    /// The `Authorization` header for the push service at `origin`.
    pub(super) fn authorization(&self, origin: &str, subject: &Subject, now: Timestamp) -> String {
        let is_fresh = |issued: &Issued| now.duration_since(issued.at).abs() < REUSED_FOR;
        let mut by_origin = self.by_origin.lock().expect("never poisoned");
        if let Some(issued) = by_origin.get(origin).filter(|issued| is_fresh(issued)) {
            return issued.authorization.clone();
        }
        let token = self.token(origin, subject, now);
        let authorization = format!("vapid t={token}, k={}", self.public_key);
        by_origin.retain(|_, issued| is_fresh(issued));
        by_origin
            .insert(origin.to_owned(), Issued { authorization: authorization.clone(), at: now });
        authorization
    }

    fn token(&self, origin: &str, subject: &Subject, now: Timestamp) -> String {
        let claims = json!({"aud": origin, "exp": (now + VALID_FOR).as_second(), "sub": subject.0});
        let signed = format!(
            "{}.{}",
            BASE64.encode(r#"{"typ":"JWT","alg":"ES256"}"#),
            BASE64.encode(claims.to_string())
        );
        let signature = self.key.sign(&SystemRandom::new(), signed.as_bytes());
        format!("{signed}.{}", BASE64.encode(signature.expect("the system provides randomness")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_reused_at_its_own_origin_until_it_is_half_spent() {
        let vapid = Vapid::new(&Vapid::generate()).unwrap();
        let subject = Subject("mailto:ops@example.org".into());
        let at = |origin, hours| {
            vapid.authorization(
                origin,
                &subject,
                Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hours),
            )
        };

        let first = at("https://a.example", 0);
        assert_ne!(at("https://b.example", 0), first);
        assert_eq!(at("https://a.example", 5), first);
        assert_ne!(at("https://a.example", 6), first);
    }
}
