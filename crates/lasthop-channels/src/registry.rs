//! Every channel, as the config sets it up. A channel with no table in the config is off.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;
use lasthop_net::NetworkConfig;

use crate::{
    address::{Address, Any, Kind},
    channel::{
        Attempt, Channel, Compose, ConfigFault, Finding, KeyId, Keyring, Limits, Outcome, Ration,
        Scope, Text,
    },
    command::CommandsConfig,
    email::{EmailConfig, Mailer},
    lanes,
    list::*,
    ntfy::NtfyConfig,
    push::PushConfig,
    sms::SmsConfig,
};

const NO_CHANNEL: &str = "no channel is on, so no person can be told";

pub struct Settings<'a> {
    pub email: Option<&'a EmailConfig>,
    pub push: Option<&'a PushConfig>,
    pub ntfy: Option<&'a NtfyConfig>,
    pub sms: Option<&'a SmsConfig>,
    pub commands: &'a CommandsConfig,
    pub public_url: &'a str,
    pub network: &'a NetworkConfig,
    /// What relative paths are relative to.
    pub folder: &'a Path,
}

struct Opened<C: Channel> {
    channel: Arc<C>,
    sender: C::Sender,
}

macro_rules! registry {
    ($($name:ident: $C:ident($To:ty)),+) => {
        /// The channels, for everything but sending. Making them reads no file, so any command can
        /// have them.
        #[derive(Clone)]
        pub struct Channels {
            $($name: Option<Arc<$C>>,)+
        }

        /// The channels, ready to send.
        #[derive(Clone)]
        pub struct Senders {
            $($name: Option<Arc<Opened<$C>>>,)+
        }

        impl Channels {
            pub fn is_on(&self, kind: Kind) -> bool {
                [$(self.$name.as_ref().map(|_| $C::NAME)),+].contains(&Some(kind.name()))
            }

            pub fn ration(&self, kind: Kind) -> Option<Ration> {
                None$(.or_else(|| self.$name.as_ref().filter(|_| $C::NAME == kind.name())?.limits().ration))+
            }

            /// Whether we may send there. The error is for whoever gave the address.
            pub async fn vet(&self, address: &Address) -> Result<(), String> {
                match &address.0 {
                    $(Any::$C(address) => vet(&self.$name, address).await,)+
                }
            }

            pub fn check_settings(&self) -> impl Iterator<Item = Finding> {
                let advice = "Run `lasthop setup`, or add a table such as [email].";
                let mute = self.is_mute().then(|| Finding::warning("channels", NO_CHANNEL, advice));
                let each = [$(self.$name.as_deref().map(Channel::check_settings)),+];
                mute.into_iter().chain(each.into_iter().flatten().flatten())
            }

            pub fn warnings_at_start(&self) -> Vec<String> {
                let mute = self.is_mute().then(|| NO_CHANNEL.to_owned());
                let each = [$(self.$name.as_deref().map(Channel::warnings_at_start)),+];
                mute.into_iter().chain(each.into_iter().flatten().flatten()).collect()
            }

            /// Reads the files that sending needs, such as the DKIM key.
            pub fn open(&self) -> Result<Senders, ConfigFault> {
                Ok(Senders { $($name: open(&self.$name)?),+ })
            }
        }

        impl Senders {
            /// `None` for a lane whose channel is unknown or off.
            pub fn limits(&self, lane: &str) -> Option<Limits> {
                None$(.or_else(|| limits_of(&self.$name, lane)))+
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
                    $(Any::$C(to) => send(&self.$name, to, message, key, keyring, now).await,)+
                }
            }

            /// Tries the services that the channels depend on, and sends nothing.
            pub async fn check(&self, now: Timestamp) -> impl Iterator<Item = Finding> {
                [$(check(&self.$name, now).await),+].into_iter().flatten()
            }
        }
    };
}
with_channels!(registry);

impl Channels {
    pub fn new(settings: Settings) -> reqwest::Result<Self> {
        let Settings { email, push, ntfy, sms, commands, public_url, network, folder } = settings;
        let our_page = Some(public_url.to_owned()).filter(|it| it.starts_with("https:"));
        let contact = email.map(|it| format!("mailto:{}", it.from.address())).or(our_page);
        Ok(Self {
            email: email.map(|it| Arc::new(Email::new(it, folder))),
            push: push.map(|it| Push::new(it, contact, network).map(Arc::new)).transpose()?,
            ntfy: ntfy.map(|it| Ntfy::new(it, public_url).map(Arc::new)).transpose()?,
            sms: sms.map(|it| Sms::new(it, public_url).map(Arc::new)).transpose()?,
            command: (!commands.is_empty()).then(|| Arc::new(Command::new(commands, folder))),
            webhook: Some(Arc::new(Webhook::new(network)?)),
        })
    }

    /// Whether returned mail reaches us only through `lasthop bounce`.
    pub fn need_piped_bounces(&self) -> bool {
        self.email.as_deref().is_some_and(Email::needs_piped_bounces)
    }

    /// For the link at which a person subscribes.
    pub fn ntfy(&self) -> Result<&Ntfy, String> {
        self.ntfy.as_deref().ok_or_else(is_off::<Ntfy>)
    }

    /// For numbers as people type them, and for what Twilio posts.
    pub fn sms(&self) -> Result<&Sms, String> {
        self.sms.as_deref().ok_or_else(is_off::<Sms>)
    }

    pub fn commands(&self) -> Option<&Command> {
        self.command.as_deref()
    }

    /// Webhooks need no table, so they are always on.
    fn is_mute(&self) -> bool {
        Kind::ALL.iter().all(|&kind| !self.is_on(kind) || kind.name() == Webhook::NAME)
    }
}

impl Senders {
    /// For what exists only for email: returned mail, and `lasthop send-test`.
    pub fn mailer(&self) -> Option<&Mailer> {
        self.email.as_ref().map(|email| &email.sender)
    }
}

fn is_off<C: Channel>() -> String {
    format!("{} is off: the config has no [{}] table", C::NAME, C::TABLE)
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
