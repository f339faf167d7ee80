//! Keyed hashes under one stored key, so that they outlive a restart and a restore.

use std::sync::Arc;

use aws_lc_rs::{constant_time, hmac};
use lasthop_channels::{Full, ntfy::Topic};
use lasthop_wire::signing::WebhookSecret;

use super::ids::{AddressHash, MessageId, NoticeId, PersonHandle};

/// A hash has this many bytes, and twice as many hexadecimal digits.
const HASH_BYTES: usize = Full::ID_LENGTH / 2;

/// What a link in a mail lets its reader do.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Purpose {
    Confirm,
    Login,
    Manage,
    Notice,
    Signup,
    Unsubscribe,
}

#[derive(Clone)]
pub struct Signer(Arc<hmac::Key>);

impl Signer {
    pub fn new(key: &[u8]) -> Self {
        Self(Arc::new(hmac::Key::new(hmac::HMAC_SHA256, key)))
    }

    /// The `Message-ID`, or its like on another channel. It depends on no row and no watch, so a
    /// repeat after a crash or a restore is recognisably the same message.
    pub fn message_id(&self, notice_digest: &str, to: &AddressHash, reminder: u32) -> MessageId {
        self.hash(&format!("message {notice_digest} {to} {reminder}")).into()
    }

    /// The six digits of a request to confirm. They are not stored, since a person can download that.
    pub fn code(&self, request: NoticeId) -> String {
        let number = u64::from_str_radix(&self.hash(&format!("code {request}"))[..15], 16);
        format!("{:06}", number.expect("it is hexadecimal") % 1_000_000)
    }

    /// Nobody can guess it, and a request that is repeated with its `nonce` gets the same.
    pub fn topic(&self, person: &PersonHandle, nonce: &str) -> Topic {
        let name = format!("lasthop-{}", &self.hash(&format!("topic {person} {nonce}"))[..24]);
        name.parse().expect("it has letters and digits")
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

    /// The id in the last part of such a link, if its signature is right.
    pub fn verify<'a>(&self, purpose: Purpose, token: &'a str) -> Option<&'a str> {
        let (id, given) = token.rsplit_once('.')?;
        let right = self.hash(&format!("{purpose} {id}"));
        constant_time::verify_slices_are_equal(given.as_bytes(), right.as_bytes()).ok().map(|()| id)
    }

    /// Hexadecimal, because mail systems change the letter case of a return path.
    fn hash(&self, text: &str) -> String {
        hex::encode(&hmac::sign(&self.0, text.as_bytes()).as_ref()[..HASH_BYTES])
    }
}
