//! A closed case loses all that is about a person. What stays is the town's own record: the
//! reference, the place, the times, the outcome and the money.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result, Transaction};
use permit_rules::Statement;
use serde::Deserialize;

use crate::{
    cases::Cases,
    model::{application::Application, history::Change, principal::Principal},
    store::{history, retention},
};

const DRAFTS_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
const CASES_PER_TRANSACTION: u32 = 100;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RetentionSettings {
    closed_cases_days: u16,
}

impl Default for RetentionSettings {
    fn default() -> Self {
        Self { closed_cases_days: 730 }
    }
}

/// Deletes old drafts, and erases the cases that have been closed for long enough.
pub async fn erase_old(
    database: &Database,
    cases: &Cases,
    settings: &RetentionSettings,
    now: Timestamp,
) -> Result<()> {
    let transaction = database.write().await?;
    let mut is_scrub_due = retention::delete_drafts(&transaction, now - DRAFTS_KEPT).await? > 0;
    transaction.commit().await?;
    let closed_by = now - SignedDuration::from_hours(24 * i64::from(settings.closed_cases_days));
    while erase_batch(database, cases, closed_by).await? {
        is_scrub_due = true;
    }
    if is_scrub_due { database.scrub().await } else { Ok(()) }
}

/// Says whether it erased any case.
async fn erase_batch(database: &Database, cases: &Cases, closed_by: Timestamp) -> Result<bool> {
    let transaction = database.write().await?;
    let due = retention::erasable(&transaction, closed_by, CASES_PER_TRANSACTION).await?;
    let were_any = !due.is_empty();
    for application in due {
        erase(&transaction, cases, application).await?;
    }
    transaction.commit().await.map(|()| were_any)
}

async fn erase(transaction: &Transaction, cases: &Cases, application: Application) -> Result<()> {
    retention::erase_details(transaction, &application.id).await?;
    history::erase_words(transaction, &application.id).await?;
    let case = application.case.erased();
    let anonymous =
        Application { citizen: String::new(), statement: Statement::default(), ..application };
    cases
        .advance(transaction, anonymous, case, &Principal::office(), Change::Erased)
        .await
        .map(drop)
}
