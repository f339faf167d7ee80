//! Opens the resources that the whole process shares. Only `app` sees them all.

use std::{ops::Deref, sync::Arc};

use anyhow::Result;
use jiff::Timestamp;
use lasthop_channels::Channels;
use lasthop_db::{Clock, Database};
use lasthop_serve::{public_url::PublicUrl, site::Site, tokens::random_id};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{config::Config, settings::Settings};
use crate::{
    ledger::{Ledger, Policy},
    model::{receipt::Receivers, signer::Signer, subscription::NodeId},
    store,
    watching::{Grants, KeyFile, Refreshes, Reporter, Source, SourceSetup, Sources, Vault},
    workers::{outbox::Metrics, push_keys::PushKeys},
};

/// What a reload leaves as it is.
#[derive(Clone)]
pub struct Lasting {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub opened_at: Timestamp,
    pub public_url: PublicUrl,
    /// The client for URLs that the operator wrote in the config.
    pub http: reqwest::Client,
    pub vault: Arc<Vault>,
    pub push_keys: PushKeys,
    pub metrics: Metrics,
    /// Cancelling this token ends the streams from sources.
    pub closing: CancellationToken,
    refreshes: Refreshes,
    signer: Signer,
    node: NodeId,
}

/// With what one version of the config gives.
pub struct Parts {
    pub lasting: Lasting,
    pub settings: Settings,
    pub site: Site,
    pub channels: Channels,
    pub ledger: Ledger,
    pub sources: Sources,
    pub reporter: Reporter,
    /// Open streams take the reporter of the config that is in force from here.
    pub reporters: watch::Sender<Reporter>,
}

impl Deref for Parts {
    type Target = Lasting;

    fn deref(&self) -> &Lasting {
        &self.lasting
    }
}

pub async fn open(config: Config, clock: Clock) -> Result<Parts> {
    let (database, settings) = (Arc::new(config.open_database().await?), &config.settings);
    let key_file = KeyFile::new(&settings.database, &config.folder()?);
    let lasting = Lasting {
        vault: Arc::new(Vault::open(&database, settings.token_key.as_ref(), key_file).await?),
        push_keys: PushKeys::open(database.clone()).await?,
        signer: store::signer::load(&database).await?,
        http: lasthop_mcp_client::http_client()?,
        public_url: settings.public_url(),
        opened_at: clock.now(),
        metrics: Metrics::default(),
        closing: CancellationToken::new(),
        refreshes: Refreshes::default(),
        node: random_id("node").into(),
        database,
        clock,
    };
    assemble(config, lasting, None)
}

impl Parts {
    /// Nothing changes until [`Self::hand_over_to`].
    pub fn renewed(&self, mut config: Config) -> Result<Self> {
        for key in config.settings.keep_lasting_keys(&self.settings) {
            tracing::warn!(
                "{key} has changed, which needs a restart. Until then the old value holds"
            );
        }
        assemble(config, self.lasting.clone(), Some(self))
    }

    pub async fn hand_over_to(&self, next: &Self) {
        self.reporters.send_replace(next.reporter.clone());
        tracing::info!(sources = next.sources.iter().count(), "the config is reloaded");
        self.sources.close_all_but(&next.sources).await;
    }

    pub fn grants(&self) -> Grants {
        let Lasting { database, clock, vault, http, refreshes, .. } = self.lasting.clone();
        Grants { database, clock, vault, http, refreshes }
    }

    /// Ends the streams, the sources' commands and the database.
    pub async fn close(&self) {
        self.closing.cancel();
        tokio::join!(self.sources.close(), self.refreshes.finish());
        self.database.close().await;
    }
}

fn assemble(config: Config, lasting: Lasting, former: Option<&Parts>) -> Result<Parts> {
    let (folder, channels) = (&config.folder()?, config.channels()?);
    let Config { settings, profiles, site, unusable, .. } = config;
    let Lasting { public_url, http, clock, closing, .. } = &lasting;
    let setup = SourceSetup { public_url, folder, http, clock, closing };
    let all = settings.sources.iter().map(|(name, config)| {
        let former = former.and_then(|parts| parts.sources.get(name.as_str()));
        Source::new(name.clone(), config.clone(), profiles.by_source[name].clone(), &setup, former)
    });
    let sources = Sources::new(all, unusable, lasting.node.clone(), clock.now());
    let ledger = Ledger {
        clock: clock.clone(),
        signer: lasting.signer.clone(),
        profiles: Arc::new(profiles),
        receivers: Arc::new(receipt_receivers(&settings, &sources)),
        policy: Arc::new(policy(&settings)),
    };
    let reporter = Reporter {
        ledger: ledger.clone(),
        sources: sources.clone(),
        clock: clock.clone(),
        opened_at: lasting.opened_at,
    };
    let reporters =
        former.map_or_else(|| watch::Sender::new(reporter.clone()), |it| it.reporters.clone());
    Ok(Parts { lasting, settings, site, channels, ledger, sources, reporter, reporters })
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
