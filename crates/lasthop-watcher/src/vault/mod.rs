//! Encrypts the tokens that hosts give for single watches. We must be able to send them, so they
//! cannot be hashed. The key is never in the database: it is `token_key`, or else in a file.

mod file;
mod nodes;
#[cfg(test)]
mod tests;
mod upkeep;

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    digest::{SHA256, digest},
    hmac,
};
pub use file::KeyFile;
use lasthop_db::{Reader, sql};
use lasthop_serve::tokens::{Token, random_bytes};

use crate::{
    client::SourceError,
    error::{Result, invalid},
};

pub const SHORTEST_KEY: usize = 32;

pub struct Vault {
    /// The key that encrypts, or why there is none.
    current: Result<Key, String>,
    /// Keys that stored tokens may still be encrypted with.
    former: Vec<Key>,
    /// Where the key is kept, unless it is `token_key`.
    file: Option<KeyFile>,
}

struct Key {
    cipher: LessSafeKey,
    /// Tells keys apart, and gives nothing of one away.
    fingerprint: String,
}

impl Key {
    fn new(secret: &[u8]) -> Self {
        let key = UnboundKey::new(&AES_256_GCM, digest(&SHA256, secret).as_ref());
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), b"fingerprint");
        Self {
            cipher: LessSafeKey::new(key.expect("it has 256 bits")),
            fingerprint: hex::encode(&tag.as_ref()[..8]),
        }
    }

    fn of(text: &Token) -> Self {
        Self::new(text.reveal().as_bytes())
    }

    fn seal(&self, token: &Token, subscription_id: &str) -> Vec<u8> {
        let (nonce, mut text) = (random_bytes(NONCE_LEN), token.reveal().as_bytes().to_vec());
        let unique = Nonce::try_assume_unique_for_key(&nonce).expect("it has the length");
        self.cipher
            .seal_in_place_append_tag(unique, Aad::from(subscription_id), &mut text)
            .expect("a token is short");
        [nonce, text].concat()
    }

    fn unseal(&self, sealed: &[u8], subscription_id: &str) -> Option<Token> {
        let (nonce, text) = sealed.split_at_checked(NONCE_LEN)?;
        let (nonce, mut text) = (Nonce::try_assume_unique_for_key(nonce).ok()?, text.to_vec());
        let plain = self.cipher.open_in_place(nonce, Aad::from(subscription_id), &mut text).ok()?;
        String::from_utf8(plain.to_vec()).ok().map(Token::from)
    }
}

impl Vault {
    /// It writes nothing, since a command may be run by another user than the service.
    pub async fn open(
        reader: &Reader,
        token_key: Option<&Token>,
        file: KeyFile,
    ) -> lasthop_db::Result<Self> {
        // Version 0.1 kept a key here, so its backups have one too.
        let stored = sql("SELECT secret FROM keys WHERE name = 'tokens'")
            .optional(reader, |row| Ok(Key::new(&row.get::<Vec<u8>>("secret")?)))
            .await?;
        let filed = file.read().map(|text| Key::of(&text)).map_err(|error| format!("{error:#}"));
        let earlier = Vec::from_iter(file.spares().iter().map(Key::of).chain(stored));
        Ok(match token_key {
            Some(text) => Self {
                current: Ok(Key::of(text)),
                former: filed.into_iter().chain(earlier).collect(),
                file: None,
            },
            None => Self { current: filed, former: earlier, file: Some(file) },
        })
    }

    pub fn seal(&self, token: &Token, subscription_id: &str) -> Result<Vec<u8>> {
        match &self.current {
            Ok(key) => Ok(key.seal(token, subscription_id)),
            Err(_) => invalid("token: the watcher has no key to store it with: set token_key"),
        }
    }

    pub fn unseal(&self, sealed: &[u8], subscription_id: &str) -> Result<Token, SourceError> {
        self.keys()
            .find_map(|key| key.unseal(sealed, subscription_id))
            .ok_or(SourceError::KeyMissing)
    }

    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.current.iter().chain(&self.former)
    }
}
