//! A clerk's word that a decision has gone out by post. It holds until the next decision.

use lasthop_db::{Reader, sql};

use super::Told;
use crate::{
    Office,
    applications::Application,
    error::{Error, Result, refuse},
    history::Change,
    principals::Principal,
};

pub async fn is_posted(reader: &Reader, application: &Application) -> lasthop_db::Result<bool> {
    sql("SELECT position FROM letters
         WHERE position = (SELECT MAX(position) FROM events WHERE application_id = $1)")
    .bind(&application.id)
    .exists(reader)
    .await
}

impl Office {
    /// `printed_revision` keeps a letter about one decision from counting for a later one.
    pub(crate) async fn record_letter(
        &self,
        clerk: &Principal,
        id: &str,
        printed_revision: i64,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        if application.revision != printed_revision {
            // After a second click the letter is on record, and nothing has happened since.
            let since =
                sql("SELECT revision FROM history WHERE application_id = $1 AND revision > $2");
            let since = since
                .bind(&application.id)
                .bind(printed_revision)
                .all(&transaction, |_| Ok(()))
                .await?;
            if since.len() == 1 && is_posted(&transaction, &application).await? {
                return Ok(transaction.commit().await.map(|()| application)?);
            }
            return Err(Error::Stale);
        }
        if !Told::matters_to(&application) {
            return refuse("There is no decision to send a letter about.");
        }
        sql("INSERT INTO letters (position) SELECT MAX(position) FROM events WHERE application_id = $1
             ON CONFLICT DO NOTHING")
            .bind(&application.id)
            .run(&transaction)
            .await?;
        let case = application.case.clone();
        let application =
            self.advance(&transaction, application, case, clerk, Change::LetterPosted).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
