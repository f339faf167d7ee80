//! The key that encrypts a token, and the keys that may decrypt one.

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    digest::{SHA256, digest},
    hmac,
};
use lasthop_db::Database;
use lasthop_serve::tokens::{Token, random_bytes};

use super::file::KeyFile;
use crate::model::error::{Result, invalid};

/// The name under which version 0.1 kept a key in the database, so its backups have one too.
pub const LEGACY_KEY: &str = "tokens";

pub struct Vault {
    /// The key that encrypts, or why there is none.
    pub(super) current: Result<Key, String>,
    /// Keys that stored tokens may still be encrypted with.
    pub(super) former: Vec<Key>,
    /// Where the key is kept, unless it is `token_key`.
    pub(super) file: Option<KeyFile>,
}

pub struct Key {
    cipher: LessSafeKey,
    /// Tells keys apart, and reveals nothing of the key.
    pub(super) fingerprint: String,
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

    pub(super) fn of(text: &Token) -> Self {
        Self::new(text.reveal().as_bytes())
    }

    pub(super) fn seal(&self, token: &Token, id: impl AsRef<str>) -> Vec<u8> {
        let (nonce, mut text) = (random_bytes(NONCE_LEN), token.reveal().as_bytes().to_vec());
        let unique = Nonce::try_assume_unique_for_key(&nonce).expect("it has the length");
        self.cipher
            .seal_in_place_append_tag(unique, Aad::from(id.as_ref()), &mut text)
            .expect("a token is short");
        [nonce, text].concat()
    }

    pub(super) fn unseal(&self, sealed: &[u8], id: impl AsRef<str>) -> Option<Token> {
        let (nonce, text) = sealed.split_at_checked(NONCE_LEN)?;
        let (nonce, mut text) = (Nonce::try_assume_unique_for_key(nonce).ok()?, text.to_vec());
        let plain = self.cipher.open_in_place(nonce, Aad::from(id.as_ref()), &mut text).ok()?;
        String::from_utf8(plain.to_vec()).ok().map(Token::from)
    }
}

impl Vault {
    /// It writes nothing, since a command may be run by another user than the service.
    pub async fn open(
        database: &Database,
        token_key: Option<&Token>,
        file: KeyFile,
    ) -> lasthop_db::Result<Self> {
        let stored = database.stored_key(LEGACY_KEY).await?.map(|secret| Key::new(&secret));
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

    /// `id` is that of the row, so that a token cannot be moved to another.
    pub fn seal(&self, token: &Token, id: impl AsRef<str>) -> Result<Vec<u8>> {
        match &self.current {
            Ok(key) => Ok(key.seal(token, id)),
            Err(_) => invalid("token: the watcher has no key to store it with: set token_key"),
        }
    }

    pub fn unseal(&self, sealed: &[u8], id: impl AsRef<str>) -> Option<Token> {
        self.current.iter().chain(&self.former).find_map(|key| key.unseal(sealed, &id))
    }
}
