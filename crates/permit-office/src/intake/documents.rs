//! Takes documents in, within the room that an application and its citizen have.

use std::{num::NonZeroU32, sync::Arc};

use lasthop_db::{Database, Reader};
use permit_rules::{DocumentKind, Screening, phrase};

use crate::{
    cases::{Cases, locking, next_revision},
    model::{
        application::Application,
        document::{AfterFiling, Document, Filing},
        error::{Error, Result, refuse},
        filing::{self, Repeat},
        ids::ApplicationId,
        principal::Citizen,
    },
    store::documents,
};

#[derive(Clone)]
pub struct Documents {
    database: Arc<Database>,
    cases: Cases,
    stored_mib_per_citizen: NonZeroU32,
}

impl Documents {
    pub fn new(database: Arc<Database>, cases: Cases, stored_mib_per_citizen: NonZeroU32) -> Self {
        Self { database, cases, stored_mib_per_citizen }
    }

    pub async fn file(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        filings: &[Filing],
        after: AfterFiling,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        let application = locking::owned(&transaction, citizen, id).await?;
        if is_repeat(&transaction, &application, filings, after).await? {
            return Ok(transaction.commit().await.map(|()| application)?);
        }
        filing::check(&application.case, filings, &self.cases.catalogue)?;
        if matches!(after, AfterFiling::SendOn(shown) if shown != application.revision) {
            return Err(Error::Stale);
        }
        let counts = documents::counts(&transaction, &application.id).await?;
        filing::check_count(&application.case, filings, counts)?;
        let bytes = documents::stored_bytes(&transaction, citizen).await?;
        filing::check_size(&application.case, filings, bytes, self.stored_mib_per_citizen)?;

        let (case, change) = filing::outcome(&application.case, filings, after)?;
        // A file is slow to write, and other writers wait once `advance` has drawn a number.
        let revision = next_revision(&transaction, &application).await?;
        for filing in filings {
            documents::insert(&transaction, &application.id, revision, filing).await?;
        }
        let application =
            self.cases.advance(&transaction, application, case, citizen.actor(), change).await?;
        if application.revision != revision {
            // A restore was marked meanwhile, so the documents are under the wrong revision.
            return Err(Error::Stale);
        }
        transaction.commit().await?;
        Ok(application)
    }

    /// Files a document that screening has rejected, as it is.
    pub async fn insist(
        &self,
        citizen: &Citizen,
        application: &Application,
        kind: &DocumentKind,
    ) -> Result<Application> {
        let mut documents = documents::of(&self.database, &application.id).await?.into_iter();
        match documents.rfind(|document| document.kind == *kind) {
            Some(Document {
                kind, text, screening: rejection @ Screening::Rejected(_), ..
            }) => {
                let filing =
                    Filing { screening: rejection.overruled(), ..Filing::text(kind, text) };
                self.file(citizen, &application.id, &[filing], AfterFiling::Wait).await
            }
            _ => refuse(phrase!("refusal.none-rejected")),
        }
    }
}

async fn is_repeat(
    reader: &Reader,
    application: &Application,
    filings: &[Filing],
    after: AfterFiling,
) -> lasthop_db::Result<bool> {
    match Repeat::of(&application.case, filings, after) {
        Repeat::No => Ok(false),
        Repeat::Yes => Ok(true),
        Repeat::IfLatest { filing, at_any_revision } => {
            documents::is_latest(reader, application, filing, at_any_revision).await
        }
    }
}
