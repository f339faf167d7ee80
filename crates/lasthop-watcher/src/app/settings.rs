//! The keys of `lasthop.toml`. Each has a default, so an empty file is a config.

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
};

use jiff::SignedDuration;
use lasthop_channels::{
    command::CommandsConfig, email::EmailConfig, ntfy::NtfyConfig, push::PushConfig, sms::SmsConfig,
};
use lasthop_db::DatabaseUrl;
use lasthop_net::NetworkConfig;
use lasthop_profiles::Period;
use lasthop_serve::{proxies::Proxies, public_url::PublicUrl, site::SiteConfig, tokens::Token};
use serde::Deserialize;

use crate::{
    model::{source::SourceName, voice::AssistantRules},
    watching::SourceConfig,
    workers::{outbox::DeliverySettings, receipts::ReceiptsConfig},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(default = "usual_address")]
    pub listen: SocketAddr,
    public_url: Option<PublicUrl>,
    #[serde(default)]
    pub trusted_proxies: Proxies,
    #[serde(default = "usual_database")]
    pub database: DatabaseUrl,
    pub token_key: Option<Token>,
    pub profiles: Option<PathBuf>,
    pub email: Option<EmailConfig>,
    pub push: Option<PushConfig>,
    pub ntfy: Option<NtfyConfig>,
    pub sms: Option<SmsConfig>,
    #[serde(default)]
    pub commands: CommandsConfig,
    #[serde(default)]
    pub site: SiteConfig,
    pub receipts: Option<ReceiptsConfig>,
    #[serde(default)]
    pub network: NetworkConfig,
    #[serde(default)]
    pub deliveries: DeliverySettings,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub assistants: AssistantRules,
    #[serde(default)]
    pub retention: Retention,
    #[serde(default)]
    pub mcp_servers: Vec<PathBuf>,
    #[serde(default)]
    pub sources: BTreeMap<SourceName, SourceConfig>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub contacts_per_person: u32,
    pub watches_per_person: u32,
    pub requests_per_second: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let requests_per_second = const { NonZeroU32::new(20_000).unwrap() };
        Self { contacts_per_person: 100, watches_per_person: 1000, requests_per_second }
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Retention {
    pub notices: Period,
}

impl Default for Retention {
    fn default() -> Self {
        Self { notices: Period(SignedDuration::from_hours(365 * 24)) }
    }
}

impl Settings {
    pub fn public_url(&self) -> PublicUrl {
        let mut local = self.listen;
        if local.ip().is_unspecified() {
            local.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let usual = || format!("http://{}", SocketAddr::new(local.ip(), local.port())).try_into();
        self.public_url.clone().unwrap_or_else(|| usual().expect("an address makes a URL"))
    }

    /// Takes from `running` the keys that need a restart, and names those that differed.
    pub fn keep_lasting_keys(&mut self, running: &Self) -> Vec<&'static str> {
        let key_of = |settings: &Self| settings.token_key.as_ref().map(Token::hash);
        let differences = [
            ("listen", self.listen != running.listen),
            ("public_url", self.public_url.is_some() && self.public_url() != running.public_url()),
            ("database", self.database != running.database),
            ("token_key", key_of(self) != key_of(running)),
        ];
        (self.listen, self.public_url) = (running.listen, Some(running.public_url()));
        (self.database, self.token_key) = (running.database.clone(), running.token_key.clone());
        differences.into_iter().filter_map(|(key, differs)| differs.then_some(key)).collect()
    }
}

pub fn usual_address() -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 8470).into()
}

fn usual_database() -> DatabaseUrl {
    "sqlite://lasthop.db".to_owned().try_into().expect("it is a URL")
}
