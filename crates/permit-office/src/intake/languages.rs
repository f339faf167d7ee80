//! The language in which a citizen gets their letters, and their assistant its bills and refusals.

use std::sync::Arc;

use lasthop_db::{Database, Result};
use lasthop_wording::Language;
use permit_rules::Catalogue;

use crate::{model::principal::Citizen, store::languages};

#[derive(Clone)]
pub struct Languages {
    database: Arc<Database>,
    catalogue: Arc<Catalogue>,
}

impl Languages {
    pub fn new(database: Arc<Database>, catalogue: Arc<Catalogue>) -> Self {
        Self { database, catalogue }
    }

    /// The one that they chose last, if the site still has it.
    pub async fn of(&self, citizen: &str) -> Result<Option<Language<'_>>> {
        let chosen = languages::of(&self.database, citizen).await?;
        Ok(chosen.and_then(|tag| self.catalogue.town.wording.find(&tag)))
    }

    /// It is one statement, so it takes no lock.
    pub async fn choose(&self, citizen: &Citizen, language: Language<'_>) -> Result<()> {
        let transaction = self.database.write().await?;
        languages::set(&transaction, citizen, language.tag).await?;
        transaction.commit().await
    }
}
