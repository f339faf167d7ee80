use std::sync::Arc;

use anyhow::Result;
use lasthop_db::{Clock, Database};
use lasthop_serve::tokens::Token;
use permit_register::{ImportReport, Register};

use super::{config::Config, wiring};
use crate::{identity::Tokens, model::principal::Role, operating::import};

/// Sets an office up from another program, as the demo and the tests do.
pub struct Admin {
    database: Arc<Database>,
    clock: Clock,
}

impl Admin {
    pub async fn open(config: Config, clock: Clock) -> Result<Self> {
        let database = wiring::open_database(&config.settings.database, &clock).await?;
        Ok(Self { database, clock })
    }

    pub async fn create_token(&self, name: &str, role: Role) -> Result<Token> {
        Ok(Tokens::new(self.database.clone(), self.clock.clone()).create(name, role).await?)
    }

    pub async fn import_parcels(&self, register: &Register) -> Result<ImportReport> {
        Ok(import::import_parcels(&self.database, register, self.clock.now()).await?)
    }

    pub async fn close(self) {
        self.database.close().await;
    }
}
