//! The keys with which we identify ourselves to a service. The caller stores them.

use std::sync::Arc;

use aws_lc_rs::{
    error::KeyRejected,
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};

/// Keys are numbered from 1. A rotation adds a key and removes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyId(pub i64);

impl From<i64> for KeyId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

pub trait Keyring {
    type Error;

    fn get(&self, id: KeyId) -> impl Future<Output = Result<Arc<SigningKey>, Self::Error>> + Send;

    fn newest_first(&self) -> impl Future<Output = Result<Vec<KeyId>, Self::Error>> + Send;
}

/// A P-256 key pair, for ES256.
pub struct SigningKey {
    pair: EcdsaKeyPair,
    public_key: String,
}

impl SigningKey {
    /// A new private key, as PKCS #8.
    pub fn generate() -> Vec<u8> {
        let key = EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new());
        key.expect("the system provides randomness").as_ref().to_vec()
    }

    pub fn new(pkcs8: &[u8]) -> Result<Self, KeyRejected> {
        let pair = EcdsaKeyPair::from_pkcs8(&ES256, pkcs8)?;
        Ok(Self { public_key: BASE64.encode(pair.public_key()), pair })
    }

    /// In base64url.
    pub fn public_key(&self) -> &str {
        &self.public_key
    }

    /// The signature, in base64url.
    pub(crate) fn sign(&self, message: &[u8]) -> String {
        let signature = self.pair.sign(&SystemRandom::new(), message);
        BASE64.encode(signature.expect("the system provides randomness"))
    }
}
