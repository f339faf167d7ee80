//! Every channel, as the config sets it up. Each method names all fields of the struct, so a method
//! that leaves out a new channel does not compile. A channel with no table in the config is off.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;
use lasthop_net::NetworkConfig;

use crate::{
    address::{Address, Any, Kind},
    channel::{
        Attempt, Channel, Compose, ConfigFault, Finding, KeyId, Keyring, Limits, Outcome, Scope,
        Text,
    },
    email::{Email, EmailConfig, Mailer},
    lanes,
    push::{Push, PushConfig},
};

const NO_CHANNEL: &str = "no channel is on, so nobody can be told";

pub struct Settings<'a> {
    pub email: Option<&'a EmailConfig>,
    pub push: Option<&'a PushConfig>,
    pub public_url: &'a str,
    pub network: &'a NetworkConfig,
    /// What relative paths are relative to.
    pub folder: &'a Path,
}

/// The channels, for everything but sending. Making them reads no file, so any command can have
/// them.
#[derive(Clone)]
pub struct Channels {
    email: Option<Arc<Email>>,
    push: Option<Arc<Push>>,
}

/// The channels, ready to send.
#[derive(Clone)]
pub struct Senders {
    email: Option<Arc<Opened<Email>>>,
    push: Option<Arc<Opened<Push>>>,
}

struct Opened<C: Channel> {
    channel: Arc<C>,
    sender: C::Sender,
}

impl Channels {
    pub fn new(settings: Settings) -> reqwest::Result<Self> {
        let Settings { email, push, public_url, network, folder } = settings;
        let our_page = Some(public_url.to_owned()).filter(|it| it.starts_with("https:"));
        let contact = email.map(|it| format!("mailto:{}", it.from.address())).or(our_page);
        Ok(Self {
            email: email.map(|it| Arc::new(Email::new(it, folder))),
            push: push.map(|it| Push::new(it, contact, network).map(Arc::new)).transpose()?,
        })
    }

    pub fn is_on(&self, kind: Kind) -> bool {
        let Self { email, push } = self;
        [email.as_ref().map(|_| Email::NAME), push.as_ref().map(|_| Push::NAME)]
            .contains(&Some(kind.name()))
    }

    /// Whether we may send there. The error is for whoever gave the address.
    pub async fn vet(&self, address: &Address) -> Result<(), String> {
        match &address.0 {
            Any::Email(address) => vet(&self.email, address).await,
            Any::Push(address) => vet(&self.push, address).await,
        }
    }

    pub fn check_settings(&self) -> impl Iterator<Item = Finding> {
        let Self { email, push } = self;
        let is_mute = Kind::ALL.iter().all(|&kind| !self.is_on(kind));
        let advice = "Run `lasthop setup`, or add a table such as [email].";
        let mute = is_mute.then(|| vec![Finding::warning("channels", NO_CHANNEL, advice)]);
        let email = email.as_deref().map(Channel::check_settings);
        [mute, email, push.as_deref().map(Channel::check_settings)].into_iter().flatten().flatten()
    }

    /// Whether some channel hears of returned messages only through `lasthop bounce`.
    pub fn need_piped_bounces(&self) -> bool {
        let Self { email, push } = self;
        email.as_deref().is_some_and(Channel::needs_piped_bounces)
            || push.as_deref().is_some_and(Channel::needs_piped_bounces)
    }

    pub fn warnings_at_start(&self) -> Vec<String> {
        let Self { email, push } = self;
        let is_mute = Kind::ALL.iter().all(|&kind| !self.is_on(kind));
        let all = [
            is_mute.then(|| vec![NO_CHANNEL.to_owned()]),
            email.as_deref().map(Channel::warnings_at_start),
            push.as_deref().map(Channel::warnings_at_start),
        ];
        all.into_iter().flatten().flatten().collect()
    }

    /// Reads the files that sending needs, such as the DKIM key.
    pub fn open(&self) -> Result<Senders, ConfigFault> {
        let Self { email, push } = self;
        Ok(Senders { email: open(email)?, push: open(push)? })
    }
}

impl Senders {
    /// `None` for a lane whose channel is unknown or off.
    pub fn limits(&self, lane: &str) -> Option<Limits> {
        let Self { email, push } = self;
        limits_of(email, lane).or_else(|| limits_of(push, lane))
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
            Any::Email(to) => send(&self.email, to, message, key, keyring, now).await,
            Any::Push(to) => send(&self.push, to, message, key, keyring, now).await,
        }
    }

    /// Tries the services that the channels depend on, and sends nothing.
    pub async fn check(&self, now: Timestamp) -> impl Iterator<Item = Finding> {
        let Self { email, push } = self;
        [check(email, now).await, check(push, now).await].into_iter().flatten()
    }

    /// For what exists only for email: returned mail, and `lasthop send-test`.
    pub fn mailer(&self) -> Option<&Mailer> {
        self.email.as_ref().map(|email| &email.sender)
    }
}

fn is_off<C: Channel>() -> String {
    format!("{0} is off: the config has no [{0}] table", C::NAME)
}

async fn vet<C: Channel>(channel: &Option<Arc<C>>, address: &C::Address) -> Result<(), String> {
    channel.as_ref().ok_or_else(is_off::<C>)?.vet(address).await
}

fn open<C: Channel>(channel: &Option<Arc<C>>) -> Result<Option<Arc<Opened<C>>>, ConfigFault> {
    let Some(channel) = channel.clone() else { return Ok(None) };
    Ok(Some(Arc::new(Opened { sender: channel.open()?, channel })))
}

fn limits_of<C: Channel>(opened: &Option<Arc<Opened<C>>>, lane: &str) -> Option<Limits> {
    opened.as_ref().filter(|_| lanes::channel_of(lane) == C::NAME).map(|it| it.channel.limits())
}

async fn check<C: Channel>(opened: &Option<Arc<Opened<C>>>, now: Timestamp) -> Vec<Finding> {
    match opened {
        Some(opened) => opened.channel.check(&opened.sender, now).await,
        None => Vec::new(),
    }
}

async fn send<C: Channel, K: Keyring>(
    opened: &Option<Arc<Opened<C>>>,
    to: &C::Address,
    message: &impl Compose,
    key: Option<KeyId>,
    keyring: &K,
    now: Timestamp,
) -> Result<Attempt, K::Error> {
    let Some(opened) = opened else {
        return Ok(
            Outcome::Misconfigured { reason: is_off::<C>(), scope: Scope::Destination }.into()
        );
    };
    match C::Text::of(message) {
        Ok(text) => C::send(&opened.sender, to, text, key, keyring, now).await,
        Err(fault) => Ok(Outcome::unwritable(fault).into()),
    }
}
