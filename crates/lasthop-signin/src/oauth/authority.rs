use std::sync::Arc;

use lasthop_db::{Clock, Database, Result};
use lasthop_net::NetworkConfig;
use lasthop_serve::public_url::PublicUrl;
use url::Url;

use crate::{
    seals::Seals,
    store::{clients, connections, rations},
};

/// The authorization server of one service, whose `/mcp` is its only resource.
#[derive(Clone)]
pub struct Authority {
    pub(super) database: Arc<Database>,
    pub(super) clock: Clock,
    pub(super) seals: Seals,
    pub(super) public_url: PublicUrl,
    pub(super) network: NetworkConfig,
}

impl Authority {
    pub fn new(
        database: Arc<Database>,
        clock: Clock,
        public_url: PublicUrl,
        network: NetworkConfig,
    ) -> Self {
        let seals = Seals::new(database.clone(), clock.clone());
        Self { database, clock, seals, public_url, network }
    }

    pub fn issuer(&self) -> String {
        self.public_url.join("")
    }

    pub(super) fn resource(&self) -> String {
        self.public_url.join("/mcp")
    }

    /// Clients differ in the case of a host, and in a final slash.
    pub(super) fn is_resource(&self, named: &str) -> bool {
        Url::parse(named).is_ok_and(|url| url.as_str().trim_end_matches('/') == self.resource())
    }

    pub async fn forget_expired(&self) -> Result<()> {
        for sweep in [connections::EXPIRED, clients::EXPIRED, rations::EXPIRED] {
            sweep.run(&self.database, self.clock.now()).await?;
        }
        Ok(())
    }
}
