//! `lasthop.toml`, and the profiles that it names.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    num::NonZeroU32,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use jiff::SignedDuration;
use lasthop_channels::{Channels, ConfigFault, Senders, email::EmailConfig, push::PushConfig};
use lasthop_db::{Database, DatabaseUrl};
use lasthop_net::NetworkConfig;
use lasthop_profiles::{Period, Profile};
use lasthop_serve::{
    config::ConfigFile,
    embed,
    proxies::Proxies,
    public_url::PublicUrl,
    site::{Site, SiteConfig},
    tokens::Token,
};
use serde::Deserialize;

use crate::{
    ledger::Profiles,
    model::{person::UNUSED_FOR, source::SourceName, voice::AssistantRules},
    store::migrations::MIGRATIONS,
    watching::{SHORTEST_KEY, SourceConfig},
    workers::{outbox::DeliverySettings, receipts::ReceiptsConfig},
};

const SAMPLE_CONFIG: &str = include_str!("../../samples/lasthop.toml");

pub(crate) const LANGUAGES: &[(&str, &str)] =
    embed!["../../languages/": "en.ftl", "de.ftl", "es.ftl", "fr.ftl"];

pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) profiles: Profiles,
    pub(crate) site: Site,
    file: ConfigFile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub listen: SocketAddr,
    pub public_url: PublicUrl,
    #[serde(default)]
    pub trusted_proxies: Proxies,
    pub database: DatabaseUrl,
    pub token_key: Option<Token>,
    profiles: Option<PathBuf>,
    pub email: EmailConfig,
    pub push: PushConfig,
    #[serde(default)]
    site: SiteConfig,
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

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        let file = ConfigFile::read(path)?;
        let mut settings: Settings = file.parse_with_secrets()?;
        settings.database = settings.database.relative_to(file.folder());
        settings.email.check().map_err(|fault| file.fault(&fault.path(), &fault.message))?;

        if settings.token_key.as_ref().is_some_and(|key| key.reveal().len() < SHORTEST_KEY) {
            let advice = format!("give at least {SHORTEST_KEY} random characters");
            return Err(file.fault(&["token_key"], advice));
        }

        // For that long a notice may wait for a contact, or show that its person is in use.
        if settings.retention.notices.0 < UNUSED_FOR {
            return Err(file.fault(&["retention", "notices"], "give at least 30d"));
        }

        let own_profiles = settings.profiles.as_ref().map(|folder| file.folder().join(folder));
        if let Some(folder) = own_profiles.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(
                file.fault(&["profiles"], format_args!("{} is not a folder", folder.display()))
            );
        }
        let site = settings.site.load(&file, settings.email.from.name(), LANGUAGES)?;
        let load = |name| Profile::load(name, own_profiles.as_deref(), site.wording.clone());
        let mut by_source = BTreeMap::new();
        for (name, source) in &settings.sources {
            let fault =
                |key, message: String| file.fault(&["sources", name.as_str(), key], message);
            if let Some((key, advice)) = source.fault() {
                return Err(fault(key, advice.into()));
            }
            let profile = load(&source.profile);
            by_source.insert(
                name.clone(),
                Arc::new(profile.map_err(|error| fault("profile", format!("{error:#}")))?),
            );
        }
        let [direct, own] = ["direct", "lasthop"].map(|name| {
            load(name).map_err(|error| file.fault(&["profiles"], format_args!("{error:#}")))
        });
        let profiles =
            Profiles { by_source, direct: direct?, own: own?, sender: site.name.clone() };
        Ok(Self { settings, profiles, site, file })
    }

    pub(crate) fn channels(&self) -> Result<Channels> {
        let Settings { email, push, network, .. } = &self.settings;
        let folder = self.file.folder();
        Ok(Channels::new(lasthop_channels::Settings { email, push, network, folder })?)
    }

    /// Separate from [`Self::load`], so that only the commands that send need to read the DKIM key.
    pub(crate) fn senders(&self) -> Result<Senders> {
        self.channels()?.open().map_err(|fault| self.locate(&fault))
    }

    /// Adds the file and the line of the setting at fault.
    pub(crate) fn locate(&self, fault: &ConfigFault) -> anyhow::Error {
        self.file.fault(&fault.path(), &fault.message)
    }

    /// What relative paths are relative to.
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(self.file.folder().join("."))?)
    }

    pub(crate) async fn open_database(&self) -> Result<Database> {
        let url = &self.settings.database;
        Database::open(url, MIGRATIONS)
            .await
            .with_context(|| format!("database: cannot open {url}"))
    }
}

/// The sample config, with a newly generated `token_key`.
pub(crate) fn sample() -> String {
    let key = Token::generate("key");
    SAMPLE_CONFIG.replace(r#"token_key = """#, &format!(r#"token_key = "{}""#, key.reveal()))
}
