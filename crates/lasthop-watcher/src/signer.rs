//! Keyed hashes under one stored key, so that they outlive a restart and a restore.

use aws_lc_rs::{constant_time, hmac};
use lasthop_channels::email::Mail;
use lasthop_db::{Database, Result};
use lasthop_serve::tokens::random_bytes;
use lasthop_wire::signing::WebhookSecret;

/// What a link in a mail lets its reader do.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Purpose {
    Confirm,
    Manage,
    Notice,
    Signup,
    Unsubscribe,
}

pub struct Signer(hmac::Key);

impl Signer {
    pub async fn open(database: &Database) -> Result<Self> {
        let key = database.key("signer", || random_bytes(32)).await?;
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, &key)))
    }

    /// The `Message-ID`, or the push `Topic` and tag. It depends on no row and no watch, so a
    /// repeat after a crash or a restore is recognisably the same message.
    pub fn message_id(&self, notice_digest: &str, contact_identity: &str, reminder: u32) -> String {
        self.hash(&format!("message {notice_digest} {contact_identity} {reminder}"))
    }

    /// For the challenge that `check` has a source send. The running service can derive it too.
    pub fn probe_secret(&self, source: &str) -> WebhookSecret {
        let key = hmac::sign(&self.0, format!("probe {source}").as_bytes());
        WebhookSecret::of(key.as_ref().try_into().expect("it has 32 bytes"))
    }

    /// The path of a link that only we can make.
    pub fn link(&self, purpose: Purpose, id: &str) -> String {
        format!("/{purpose}/{id}.{}", self.hash(&format!("{purpose} {id}")))
    }

    /// The id in the last part of such a link.
    pub fn verify<'a>(&self, purpose: Purpose, token: &'a str) -> Option<&'a str> {
        let (id, given) = token.rsplit_once('.')?;
        let right = self.hash(&format!("{purpose} {id}"));
        constant_time::verify_slices_are_equal(given.as_bytes(), right.as_bytes()).ok().map(|()| id)
    }

    /// Hexadecimal, because mail systems change the letter case of a return path.
    fn hash(&self, text: &str) -> String {
        hex::encode(&hmac::sign(&self.0, text.as_bytes()).as_ref()[..Mail::ID_LENGTH / 2])
    }
}
