use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use jiff::Timestamp;
use lasthop_channels::push::Pusher;
use lasthop_db::{Clock, Database};
use lasthop_serve::site::Site;
use tokio_util::sync::CancellationToken;

use crate::{
    Config, client,
    config::Settings,
    operating::Metrics,
    profiles::Profile,
    push_keys::PushKeys,
    signer::Signer,
    sources::{Source, SourceName},
    vault::{KeyFile, Vault},
};

/// What every use case needs. Each module adds the use cases for its own noun.
pub struct Watcher {
    pub(crate) settings: Settings,
    pub sources: BTreeMap<SourceName, Source>,
    pub direct_profile: Profile,
    /// For confirmations, tests and warnings.
    pub own_profile: Profile,
    pub site: Site,
    /// For URLs that the operator wrote.
    pub http: reqwest::Client,
    pub pusher: Pusher,
    pub push_keys: PushKeys,
    pub signer: Signer,
    pub vault: Vault,
    pub database: Arc<Database>,
    pub metrics: Metrics,
    pub clock: Clock,
    pub opened_at: Timestamp,
    /// Ends the streams.
    pub closing: CancellationToken,
}

impl Watcher {
    pub async fn open(config: Config, clock: Clock) -> Result<Self> {
        let database = config.open_database().await?;
        let folder = config.folder()?;
        let Config { settings, profiles, direct_profile, own_profile, site, .. } = config;
        let key_file = KeyFile::new(&settings.database, &folder);
        let http = client::http_client()?;
        let sources = profiles.into_iter().map(|(name, profile)| {
            (name.clone(), Source::new(name, profile, &settings, &folder, &http, &clock))
        });
        Ok(Self {
            sources: sources.collect(),
            direct_profile,
            own_profile,
            site,
            http,
            pusher: Pusher::new(&settings.push, &settings.network)?,
            push_keys: PushKeys::open(&database).await?,
            signer: Signer::open(&database).await?,
            vault: Vault::open(&database, settings.token_key.as_ref(), key_file).await?,
            metrics: Metrics::default(),
            opened_at: clock.now(),
            closing: CancellationToken::new(),
            settings,
            database: Arc::new(database),
            clock,
        })
    }

    /// Ends the streams, the sources' commands and the database.
    pub async fn close(&self) {
        self.closing.cancel();
        for source in self.sources.values() {
            source.client.close().await;
        }
        self.database.close().await;
    }
}
