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
        basic_login(headers).map(|(_, password)| password)
    }

    /// A plain hash is enough: a generated token is too random to guess.
    pub fn hash(&self) -> String {
        sha256_hex(&self.0)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

/// The user's name and password in `Authorization: Basic`.
pub fn basic_login(headers: &HeaderMap) -> Option<(String, Token)> {
    let encoded = headers.get(AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    pair.split_once(':').map(|(name, password)| (name.to_owned(), password.to_owned().into()))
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

/// A secret that people copy by hand, such as `7K2M-9QXD-4TBA-W8RN-HE53`. It has 100 random bits.
#[derive(Clone)]
pub struct PaperCode(String);

impl PaperCode {
    pub fn generate() -> Self {
        Self(random_letters(20))
    }

    /// Letter case, spaces and dashes do not count, and neither does an O for a 0 or an I for a 1.
    pub fn typed(text: &str) -> Self {
        let plain = text.to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
        Self(plain.chars().filter(|c| c.is_alphanumeric()).collect())
    }

    pub fn hash(&self) -> String {
        sha256_hex(&self.0)
    }

    pub fn reveal(&self) -> String {
        let letters = Vec::from_iter(self.0.chars());
        Vec::from_iter(letters.chunks(4).map(String::from_iter)).join("-")
    }
}

/// From Crockford's base 32, which has no two that look alike.
pub fn random_letters(count: usize) -> String {
    const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    random_bytes(count).iter().map(|byte| char::from(LETTERS[usize::from(byte % 32)])).collect()
}
