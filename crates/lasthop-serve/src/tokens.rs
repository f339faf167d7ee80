//! Random ids, and bearer tokens that are stored only as hashes.

use std::fmt;

use aws_lc_rs::digest;
use axum::http::{HeaderMap, header::AUTHORIZATION};
use base64::{Engine, prelude::BASE64_STANDARD};

/// Straight from the system: aws-lc takes some 40 ms to seed itself, which each command would pay.
pub fn random_bytes(count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).expect("the system provides randomness");
    bytes
}

pub fn random_id(prefix: &str) -> String {
    format!("{prefix}_{}", hex::encode(random_bytes(12)))
}

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    // `hex::encode` pushes one character at a time, which takes longer than hashing a short text.
    let mut digits = vec![0; 2 * digest::SHA256_OUTPUT_LEN];
    hex::encode_to_slice(digest::digest(&digest::SHA256, bytes.as_ref()), &mut digits)
        .expect("there are two digits for each byte");
    String::from_utf8(digits).expect("digits are text")
}

#[derive(Clone, serde::Deserialize)]
#[serde(from = "String")]
pub struct Token(String);

impl Token {
    pub fn generate(prefix: &str) -> Self {
        Self(format!("{prefix}_{}", hex::encode(random_bytes(24))))
    }

    pub fn bearer(headers: &HeaderMap) -> Option<Self> {
        let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.to_owned().into())
    }

    /// Of HTTP Basic, whatever the user's name.
    pub fn password(headers: &HeaderMap) -> Option<Self> {
        let encoded = headers.get(AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
        let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
        Some(pair.split_once(':')?.1.to_owned().into())
    }

    /// A plain hash is enough: a generated token is too random to guess.
    pub fn hash(&self) -> String {
        sha256_hex(&self.0)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<String> for Token {
    fn from(pasted: String) -> Self {
        Self(pasted.trim().to_owned())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
