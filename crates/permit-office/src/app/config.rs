//! Loads `office.toml` and the catalogue file.

use std::{
    net::SocketAddr,
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use anyhow::Result;
use lasthop_db::DatabaseUrl;
use lasthop_net::NetworkConfig;
use lasthop_serve::{
    config::ConfigFile,
    proxies::Proxies,
    public_url::PublicUrl,
    site::{Site, SiteConfig},
};
use permit_pdf::Fonts;
use permit_rules::Catalogue;
use serde::Deserialize;

use crate::{
    feed::{HandoffSettings, WebhookSettings},
    identity::SignInConfig,
    mcp::McpSettings,
    model::principal::Role,
    operating::retention::RetentionSettings,
    payments::PaymentsConfig,
};

pub(crate) const SAMPLE_CONFIG: &str = include_str!("../../samples/office.toml");
pub const SAMPLE_CATALOGUE: &str = include_str!("../../samples/catalogue.toml");
pub const SAMPLE_PARCELS: &str = include_str!("../../samples/sample-parcels.geojson");

const LANGUAGES: &[(&str, &str)] = lasthop_serve::embed!["../../languages/":
    "en.ftl", "de.ftl", "es.ftl", "fr.ftl",
    "papers/en.ftl", "papers/de.ftl", "papers/es.ftl", "papers/fr.ftl",
    "way-in/en.ftl", "way-in/de.ftl", "way-in/es.ftl", "way-in/fr.ftl",
];

pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) catalogue: Catalogue,
    pub(crate) site: Site,
    pub(crate) fonts: Fonts,
    /// Tokens that the sign-in page offers to anyone. Only the demo sets them: no config file can.
    pub sample_sign_ins: Vec<(Role, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub listen: SocketAddr,
    pub public_url: PublicUrl,
    #[serde(default)]
    pub trusted_proxies: Proxies,
    pub database: DatabaseUrl,
    catalogue: PathBuf,
    pub payments: PaymentsConfig,
    #[serde(default)]
    pub sign_in: SignInConfig,
    pub handoff: Option<HandoffSettings>,
    #[serde(default)]
    site: SiteConfig,
    #[serde(default)]
    permits: PermitSettings,
    #[serde(default)]
    pub mcp: McpSettings,
    #[serde(default)]
    pub network: NetworkConfig,
    #[serde(default)]
    pub webhooks: WebhookSettings,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub retention: RetentionSettings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PermitSettings {
    fonts: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub requests_per_second: NonZeroU32,
    pub stored_mib_per_citizen: NonZeroU32,
    pub uploads_at_once: NonZeroU32,
    pub requests_at_once: NonZeroU32,
    pub sessions_per_caller: NonZeroU32,
    pub sessions: NonZeroU32,
    pub accounts_per_address_per_day: u32,
    pub accounts_per_day: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            requests_per_second: const { NonZeroU32::new(5000).unwrap() },
            stored_mib_per_citizen: const { NonZeroU32::new(250).unwrap() },
            uploads_at_once: const { NonZeroU32::new(4).unwrap() },
            requests_at_once: const { NonZeroU32::new(512).unwrap() },
            sessions_per_caller: const { NonZeroU32::new(100).unwrap() },
            sessions: const { NonZeroU32::new(300).unwrap() },
            accounts_per_address_per_day: 10,
            accounts_per_day: 500,
        }
    }
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        let file = ConfigFile::read(path)?;
        let mut settings: Settings = file.parse_with_secrets()?;
        settings.database = settings.database.relative_to(file.folder());
        if let Some(advice) = settings.payments.fault() {
            return Err(file.fault(&["payments", "provider"], advice));
        }
        if let Some((table, key, advice)) = settings.sign_in.fault() {
            return Err(file.fault(&["sign_in", table, key], advice));
        }

        let catalogue_file = ConfigFile::read(&file.folder().join(&settings.catalogue))
            .map_err(|error| file.fault(&["catalogue"], format_args!("{error:#}")))?;
        let mut catalogue: Catalogue = catalogue_file.parse()?;
        catalogue.check().map_err(|fault| catalogue_file.fault(&fault.key, fault.message))?;
        if let Some(advice) = settings.payments.cannot_take(catalogue.town.currency) {
            return Err(catalogue_file.fault(&["town", "currency"], advice));
        }
        let languages = [lasthop_signin::LANGUAGES, permit_rules::LANGUAGES, LANGUAGES];
        let site = settings.site.load(&file, &catalogue.town.name, &languages)?;
        catalogue.town.wording = site.wording.clone();
        let fonts = Fonts::with(settings.permits.fonts.iter().map(|font| file.folder().join(font)))
            .map_err(|error| file.fault(&["permits", "fonts"], format_args!("{error:#}")))?;
        Ok(Self { settings, catalogue, site, fonts, sample_sign_ins: Vec::new() })
    }
}
