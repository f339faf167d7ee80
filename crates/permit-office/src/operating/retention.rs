//! A closed case loses all that is about a person. What stays is the town's own record: the
//! reference, the place, the times, the outcome and the money.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result, Transaction};
use permit_rules::Statement;
use serde::Deserialize;

use crate::{
    cases::Cases,
    model::{application::Application, history::Change, principal::Principal},
    store::{history, languages, locks::APPLICATION, retention, sweeps},
};

const DRAFTS_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
pub(super) const CASES_PER_TRANSACTION: u32 = 20;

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
    let mut is_scrub_due = false;
    for sweep in [sweeps::DRAFTS, sweeps::INTERVIEWS] {
        is_scrub_due |= sweep.run(database, now - DRAFTS_KEPT).await? > 0;
    }
    let closed_by = now - SignedDuration::from_hours(24 * i64::from(settings.closed_cases_days));
    while erase_batch(database, cases, closed_by).await? {
        is_scrub_due = true;
    }
    if is_scrub_due { database.scrub().await } else { Ok(()) }
}

/// Says whether it erased any case. One that is in use is left for the next time.
async fn erase_batch(database: &Database, cases: &Cases, closed_by: Timestamp) -> Result<bool> {
    let found = retention::erasable(database, closed_by, CASES_PER_TRANSACTION).await?;
    if found.is_empty() {
        return Ok(false);
    }
    let transaction = database.write().await?;
    APPLICATION.take_free(&transaction, found.iter().map(|it| &it.id)).await?;
    // A clerk may have reopened one meanwhile, or a refund may have come back.
    let mut due = retention::erasable(&transaction, closed_by, CASES_PER_TRANSACTION).await?;
    due.retain(|it| APPLICATION.is_held(&transaction, &it.id));
    let were_any = !due.is_empty();
    erase(&transaction, cases, due, &Principal::office()).await?;
    transaction.commit().await.map(|()| were_any)
}

/// The caller has locked the applications, and scrubs the database afterwards.
pub(super) async fn erase(
    transaction: &Transaction,
    cases: &Cases,
    applications: Vec<Application>,
    actor: &Principal,
) -> Result<()> {
    for application in &applications {
        retention::erase_details(transaction, &application.id).await?;
        history::erase_words(transaction, &application.id).await?;
    }
    // These come last, since other writers wait once the first has drawn a number.
    let citizens = BTreeSet::from_iter(applications.iter().map(|it| it.citizen.clone()));
    for mut application in applications {
        let case = application.case.erased(!application.plan.claims.is_empty());
        application.plan.claims.clear();
        let anonymous = Application {
            citizen: String::new(),
            statement: Statement::default(),
            last_form: None,
            ..application
        };
        cases.advance(transaction, anonymous, case, actor, Change::Erased).await?;
    }
    for citizen in citizens {
        languages::remove_if_unused(transaction, &citizen).await?;
    }
    Ok(())
}
