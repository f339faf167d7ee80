//! The slip that someone gets at the counter. Its code makes the case theirs, once they have signed in.

use std::sync::Arc;

use lasthop_db::Database;
use lasthop_serve::tokens::PaperCode;
use permit_rules::phrase;

use crate::{
    cases::{Cases, locking},
    model::{
        application::Application,
        error::{Result, refuse},
        history::Change,
        ids::ApplicationRef,
        principal::Citizen,
    },
    store::{languages, slips},
};

#[derive(Clone)]
pub struct Slips {
    database: Arc<Database>,
    cases: Cases,
}

impl Slips {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// An earlier slip stops counting.
    pub async fn issue(&self, id: &ApplicationRef) -> Result<(Application, PaperCode)> {
        let (transaction, code) = (self.database.write().await?, PaperCode::generate());
        let application = locking::named(&transaction, id).await?;
        if !application.is_unclaimed() {
            return refuse(phrase!("refusal.not-at-the-counter"));
        }
        slips::put(&transaction, &application.id, &code).await?;
        Ok(transaction.commit().await.map(|()| (application, code))?)
    }

    /// Safe to repeat. `language` is that of the citizen's page.
    pub async fn claim(
        &self,
        citizen: &Citizen,
        code: &PaperCode,
        language: &str,
    ) -> Result<Application> {
        let wrong = || refuse(phrase!("refusal.wrong-slip"));
        let Some(id) = slips::application_of(&self.database, code).await? else { return wrong() };
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        let application = locking::existing(&transaction, &id).await?;
        if application.citizen == citizen.name() {
            return Ok(transaction.commit().await.map(|()| application)?);
        }
        if !application.is_unclaimed() || slips::application_of(&transaction, code).await?.is_none()
        {
            return wrong();
        }
        let (case, former) = (application.case.clone(), application.citizen.clone());
        let theirs = Application { citizen: citizen.name().to_owned(), ..application };
        languages::set(&transaction, citizen, language).await?;
        let theirs = self
            .cases
            .advance(&transaction, theirs, case, citizen.actor(), Change::Claimed)
            .await?;
        languages::remove_if_unused(&transaction, &former).await?;
        Ok(transaction.commit().await.map(|()| theirs)?)
    }
}
