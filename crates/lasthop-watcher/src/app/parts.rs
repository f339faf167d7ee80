//! Opens the resources that the whole process shares. Only `app` sees them all.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use lasthop_channels::Channels;
use lasthop_db::{Clock, Database};
use lasthop_serve::site::Site;
use tokio_util::sync::CancellationToken;

use super::config::{Config, Settings};
use crate::{
    ledger::{Ledger, Policy, Profiles},
    model::receipt::Receivers,
    store,
    watching::{KeyFile, Source, SourceSetup, Sources, Vault},
    workers::{outbox::Metrics, push_keys::PushKeys},
};

pub struct Parts {
    pub settings: Settings,
    pub site: Site,
    pub database: Arc<Database>,
    pub clock: Clock,
    pub opened_at: Timestamp,
    /// The client for URLs that the operator wrote in the config.
    pub http: reqwest::Client,
    pub channels: Channels,
    pub ledger: Ledger,
    pub sources: Sources,
    pub vault: Arc<Vault>,
    pub push_keys: PushKeys,
    pub metrics: Metrics,
    /// Cancelling this token ends the streams from sources.
    pub closing: CancellationToken,
}

pub async fn open(config: Config, clock: Clock) -> Result<Parts> {
    let database = Arc::new(config.open_database().await?);
    let (folder, channels) = (config.folder()?, config.channels()?);
    let Config { settings, profiles, site, .. } = config;
    let http = lasthop_mcp_client::http_client()?;
    let setup = SourceSetup {
        public_url: &settings.public_url,
        folder: &folder,
        http: &http,
        clock: &clock,
    };
    let sources = sources(&settings, &profiles, &setup);
    let push_keys = PushKeys::open(database.clone()).await?;
    let ledger = Ledger {
        clock: clock.clone(),
        signer: store::signer::load(&database).await?,
        profiles: Arc::new(profiles),
        receivers: Arc::new(receipt_receivers(&settings, &sources)),
        policy: Arc::new(policy(&settings)),
    };
    let key_file = KeyFile::new(&settings.database, &folder);
    Ok(Parts {
        vault: Arc::new(Vault::open(&database, settings.token_key.as_ref(), key_file).await?),
        opened_at: clock.now(),
        metrics: Metrics::default(),
        closing: CancellationToken::new(),
        settings,
        site,
        database,
        clock,
        http,
        channels,
        ledger,
        sources,
        push_keys,
    })
}

/// Ends the streams, the sources' commands and the database.
pub async fn close(parts: &Parts) {
    parts.closing.cancel();
    parts.sources.close().await;
    parts.database.close().await;
}

fn sources(settings: &Settings, profiles: &Profiles, setup: &SourceSetup) -> Sources {
    Sources::from_iter(settings.sources.iter().map(|(name, config)| {
        Source::new(name.clone(), config.clone(), profiles.by_source[name].clone(), setup)
    }))
}

fn policy(settings: &Settings) -> Policy {
    let without_brake = settings.sources.iter().filter(|(_, config)| !config.brake);
    Policy {
        sources_without_brake: without_brake.map(|(name, _)| name.clone()).collect(),
        assistants: settings.assistants,
    }
}

fn receipt_receivers(settings: &Settings, sources: &Sources) -> Receivers {
    let receiving = sources.iter().filter(|source| source.receipts_url.is_some());
    Receivers {
        host: settings.receipts.is_some(),
        sources: receiving.map(|source| source.name.clone()).collect(),
    }
}
