//! Recording that a decision has gone out by post. The record counts until the next decision.

use std::sync::Arc;

use lasthop_db::Database;
use permit_rules::phrase;

use crate::{
    cases::{Cases, locking},
    model::{
        application::Application,
        error::{Error, Result, refuse},
        history::Change,
        ids::ApplicationRef,
        notice_status::NoticeStatus,
        principal::Principal,
    },
    store::letters,
};

#[derive(Clone)]
pub struct Letters {
    database: Arc<Database>,
    cases: Cases,
}

impl Letters {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// `printed_revision` keeps a letter about one decision from counting for a later one.
    pub async fn record(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        printed_revision: i64,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = locking::named(&transaction, id).await?;
        let id = &application.id;
        if application.revision != printed_revision {
            // After a second click the letter is on record, and nothing has happened since.
            let since = letters::revisions_after(&transaction, id, printed_revision).await?;
            if since.len() == 1 && letters::is_posted(&transaction, id).await? {
                return Ok(transaction.commit().await.map(|()| application)?);
            }
            return Err(Error::Stale);
        }
        if !NoticeStatus::matters_to(&application) {
            return refuse(phrase!("refusal.no-decision-to-send"));
        }
        letters::add(&transaction, id).await?;
        let case = application.case.clone();
        let application = self
            .cases
            .advance(&transaction, application, case, clerk, Change::LetterPosted)
            .await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
