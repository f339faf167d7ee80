//! Every channel, as the config sets it up. Each method names all fields of the struct, so a method
//! that leaves out a new channel does not compile.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;
use lasthop_net::NetworkConfig;

use crate::{
    address::{Address, Any},
    channel::{
        Attempt, Channel, Compose, ConfigFault, Finding, KeyId, Keyring, Limits, Outcome, Text,
    },
    email::{Email, EmailConfig, Mailer},
    lanes,
    push::{Push, PushConfig},
};

pub struct Settings<'a> {
    pub email: &'a EmailConfig,
    pub push: &'a PushConfig,
    pub network: &'a NetworkConfig,
    /// What relative paths are relative to.
    pub folder: &'a Path,
}

/// The channels, for everything but sending. Making them reads no file, so any command can have
/// them.
#[derive(Clone)]
pub struct Channels {
    email: Arc<Email>,
    push: Arc<Push>,
}

/// The channels, ready to send.
#[derive(Clone)]
pub struct Senders {
    channels: Channels,
    email: Arc<<Email as Channel>::Sender>,
    push: Arc<<Push as Channel>::Sender>,
}

impl Channels {
    pub fn new(Settings { email, push, network, folder }: Settings) -> reqwest::Result<Self> {
        Ok(Self {
            email: Arc::new(Email::new(email, folder)),
            push: Arc::new(Push::new(push, network)?),
        })
    }

    /// Whether we may send there. The error is for whoever gave the address.
    pub async fn vet(&self, address: &Address) -> Result<(), String> {
        match &address.0 {
            Any::Email(address) => self.email.vet(address).await,
            Any::Push(address) => self.push.vet(address).await,
        }
    }

    pub fn check_settings(&self) -> impl Iterator<Item = Finding> {
        let Self { email, push } = self;
        [email.check_settings(), push.check_settings()].into_iter().flatten()
    }

    /// Whether some channel hears of returned messages only through `lasthop bounce`.
    pub fn need_piped_bounces(&self) -> bool {
        let Self { email, push } = self;
        email.needs_piped_bounces() || push.needs_piped_bounces()
    }

    pub fn warnings_at_start(&self) -> Vec<String> {
        let Self { email, push } = self;
        [email.warnings_at_start(), push.warnings_at_start()].concat()
    }

    /// Reads the files that sending needs, such as the DKIM key.
    pub fn open(&self) -> Result<Senders, ConfigFault> {
        let (email, push) = (self.email.open()?.into(), self.push.open()?.into());
        Ok(Senders { channels: self.clone(), email, push })
    }
}

impl Senders {
    /// `None` for a lane that no channel has.
    pub fn limits(&self, lane: &str) -> Option<Limits> {
        let Channels { email, push } = &self.channels;
        limits_of(&**email, lane).or_else(|| limits_of(&**push, lane))
    }

    /// `key` is the signing key on record for the address. Only the keyring can make this fail.
    pub async fn send<K: Keyring>(
        &self,
        to: &Address,
        message: &impl Compose,
        key: Option<KeyId>,
        keyring: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error> {
        match &to.0 {
            Any::Email(to) => send::<Email, K>(&self.email, to, message, key, keyring, now).await,
            Any::Push(to) => send::<Push, K>(&self.push, to, message, key, keyring, now).await,
        }
    }

    /// Tries the services that the channels depend on, and sends nothing.
    pub async fn check(&self, now: Timestamp) -> impl Iterator<Item = Finding> {
        let Self { channels, email, push } = self;
        [channels.email.check(email, now).await, channels.push.check(push, now).await]
            .into_iter()
            .flatten()
    }

    /// For what exists only for email: returned mail, and `lasthop send-test`.
    pub fn mailer(&self) -> &Mailer {
        &self.email
    }
}

fn limits_of<C: Channel>(channel: &C, lane: &str) -> Option<Limits> {
    (lanes::channel_of(lane) == C::NAME).then(|| channel.limits())
}

async fn send<C: Channel, K: Keyring>(
    sender: &C::Sender,
    to: &C::Address,
    message: &impl Compose,
    key: Option<KeyId>,
    keyring: &K,
    now: Timestamp,
) -> Result<Attempt, K::Error> {
    match C::Text::of(message) {
        Ok(text) => C::send(sender, to, text, key, keyring, now).await,
        Err(fault) => Ok(Outcome::unwritable(fault).into()),
    }
}
