use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::{Timestamp, civil::DateTime};
use lasthop_db::{Clock, Database, Migration, Reader, Transaction, migrations, sql};
use lasthop_serve::{metrics::Counters, rates::Rates, site::Site};
use permit_rules::Catalogue;

use crate::{
    Config, Role, config::Settings, desk::queue::Queue, identity::Issuers, listeners::Listeners,
    parcels::LatestIndex, payments::Providers,
};

pub(crate) const MIGRATIONS: &[Migration] =
    migrations!["0001_initial", "0002_overlaps", "0003_ledger", "0004_forms"];

/// What every use case needs. Each module adds the use cases for its own noun.
pub struct Office {
    pub(crate) settings: Settings,
    pub(crate) catalogue: Catalogue,
    pub(crate) database: Arc<Database>,
    pub(crate) clock: Clock,
    pub(crate) rates: Rates,
    pub(crate) listeners: Listeners,
    pub(crate) queue: Queue,
    pub(crate) latest_index: LatestIndex,
    pub(crate) providers: Providers,
    pub(crate) issuers: Issuers,
    pub(crate) site: Site,
    pub(crate) webhook_attempts: Counters,
    pub(crate) sample_sign_ins: Vec<(Role, String)>,
}

impl Office {
    pub async fn open(config: Config, clock: Clock) -> Result<Self> {
        let Config { settings, catalogue, site, sample_sign_ins } = config;
        let database = Database::open(&settings.database, MIGRATIONS)
            .await
            .with_context(|| format!("database: cannot open {}", settings.database))?;
        let rates = Rates::new(settings.limits.requests_per_second);
        let database = Arc::new(database);
        let office = Self {
            providers: Providers::new(&settings.payments, database.clone())?,
            issuers: Issuers::new(&settings.sign_in, &settings.public_url, &clock)?,
            settings,
            catalogue,
            database,
            clock,
            rates,
            listeners: Listeners::default(),
            queue: Queue::default(),
            latest_index: LatestIndex::default(),
            site,
            webhook_attempts: crate::metrics::webhook_attempts(),
            sample_sign_ins,
        };
        office.skip_what_was_lost().await?;
        office.survey_after_upgrade().await.context("database: cannot survey the register")?;
        Ok(office)
    }

    /// On the town's clocks.
    pub(crate) fn local(&self, time: Timestamp) -> DateTime {
        self.catalogue.town.local(time).datetime()
    }

    pub async fn close(&self) {
        self.database.close().await;
    }
}

/// Numbers that rise in commit order. A PostgreSQL sequence would not, and a reader could then
/// pass over a row that commits late.
pub(crate) struct Counter(pub &'static str);

impl Counter {
    pub async fn next(&self, transaction: &Transaction) -> lasthop_db::Result<i64> {
        sql("UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value")
            .bind(self.0)
            .one(transaction, |row| row.get("value"))
            .await
    }

    pub async fn raise_to(&self, transaction: &Transaction, least: i64) -> lasthop_db::Result<()> {
        let raise = sql("UPDATE counters SET value = $1 WHERE name = $2 AND value < $1");
        raise.bind(least).bind(self.0).run(transaction).await.map(drop)
    }

    pub async fn latest(&self, reader: &Reader) -> lasthop_db::Result<i64> {
        sql("SELECT value FROM counters WHERE name = $1")
            .bind(self.0)
            .one(reader, |row| row.get("value"))
            .await
    }
}
