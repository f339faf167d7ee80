use aws_lc_rs::agreement::{ECDH_P256, ParsedPublicKey, UnparsedPublicKey};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};
use url::Url;

/// What a browser's `PushSubscription.toJSON()` gives.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PushSubscription {
    endpoint: Url,
    pub(super) keys: Keys,
}

impl PushSubscription {
    pub(super) fn endpoint(&self) -> &str {
        self.endpoint.as_str()
    }

    /// The origin names the push service, and says nothing about the person.
    pub(super) fn origin(&self) -> String {
        self.endpoint.origin().ascii_serialization()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "EncodedKeys", into = "EncodedKeys")]
pub(super) struct Keys {
    pub public_key: [u8; 65],
    pub auth_secret: [u8; 16],
}

#[derive(Serialize, Deserialize)]
pub(super) struct EncodedKeys {
    pub p256dh: String,
    pub auth: String,
}

impl TryFrom<EncodedKeys> for Keys {
    type Error = &'static str;

    fn try_from(encoded: EncodedKeys) -> Result<Self, Self::Error> {
        let is_point = |key: &[u8; 65]| {
            ParsedPublicKey::try_from(UnparsedPublicKey::new(&ECDH_P256, key)).is_ok()
        };
        Ok(Self {
            public_key: decode(&encoded.p256dh)
                .filter(is_point)
                .ok_or("p256dh must be an uncompressed P-256 point: 65 bytes in base64url")?,
            auth_secret: decode(&encoded.auth).ok_or("auth must be 16 bytes in base64url")?,
        })
    }
}

impl From<Keys> for EncodedKeys {
    fn from(keys: Keys) -> Self {
        Self {
            p256dh: BASE64_URL_SAFE_NO_PAD.encode(keys.public_key),
            auth: BASE64_URL_SAFE_NO_PAD.encode(keys.auth_secret),
        }
    }
}

/// Pages that encode the keys themselves, with `btoa`, give padded standard base64.
fn decode<const N: usize>(text: &str) -> Option<[u8; N]> {
    let url_safe = text.trim_end_matches('=').replace('+', "-").replace('/', "_");
    BASE64_URL_SAFE_NO_PAD.decode(url_safe).ok()?.try_into().ok()
}
