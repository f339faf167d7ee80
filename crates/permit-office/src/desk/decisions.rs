//! Carries out a clerk's action on an application.

use std::sync::Arc;

use lasthop_db::{Database, Transaction};
use lasthop_serve::tokens::sha256_hex;
use permit_rules::{Decision, Status};
use serde_json::json;

use crate::{
    cases::{Cases, closures, holds, locking, lookup, opening},
    model::{
        action::Action,
        application::Application,
        error::{Error, Result},
        history::Change,
        ids::ApplicationRef,
        principal::Principal,
    },
};

#[derive(Clone)]
pub struct Decisions {
    database: Arc<Database>,
    cases: Cases,
}

impl Decisions {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// With `seen_revision`, it acts only on the application as the clerk has seen it. A repeat of
    /// their last action then succeeds and changes nothing.
    pub async fn act(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        seen_revision: Option<i64>,
        action: Action,
    ) -> Result<Application> {
        let transaction = if matches!(action, Action::Reopen { .. }) {
            let transaction = locking::begin_for_land(&self.database).await?;
            // An application never moves to another parcel, so this may be read before the lock.
            locking::land(&transaction, &lookup::named(&transaction, id).await?.parcel_id).await?;
            transaction
        } else {
            self.database.write().await?
        };
        let application = locking::named(&transaction, id).await?;
        let application =
            act_in(&self.cases, &transaction, clerk, application, seen_revision, action).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}

/// [`Decisions::act`], on an application that the caller has locked.
pub async fn act_in(
    cases: &Cases,
    transaction: &Transaction,
    clerk: &Principal,
    mut application: Application,
    seen_revision: Option<i64>,
    action: Action,
) -> Result<Application> {
    let form = sha256_hex(json!([clerk.to_string(), seen_revision, action]).to_string());
    if seen_revision.is_some_and(|seen| seen != application.revision) {
        let is_repeat = application.last_form == Some(form);
        return if is_repeat { Ok(application) } else { Err(Error::Stale) };
    }
    application.refuse_if_erased()?;

    let (town, now) = (&cases.catalogue.town, cases.clock.now());
    match &action {
        Action::Decide { decision: Decision::Approved, despite, .. }
            if application.case.status() == Status::UnderReview =>
        {
            closures::approve_despite(transaction, &application, despite, now).await?;
        }
        Action::Cancel { .. } => {
            let is_closed = closures::is_closed(transaction, &application).await?;
            application.may_cancel(is_closed, town, now)?;
        }
        _ => {}
    }
    let (case, change) = action.outcome(&application, &cases.catalogue, now)?;

    application.last_form = Some(form);
    if matches!(change, Change::Reopened { .. }) {
        holds::take(transaction, &application, town).await?;
        // A permit that was printed before must not read as valid if the case is approved anew.
        application.code = opening::new_permit_code();
    }
    Ok(cases.advance(transaction, application, case, clerk, change).await?)
}
