//! Carries out a clerk's action on an application.

use std::sync::Arc;

use lasthop_db::{Database, Transaction};
use lasthop_serve::tokens::sha256_hex;
use permit_rules::{Decision, Period, Refusal, Status};
use serde_json::json;

use crate::{
    cases::{Cases, closures, holds, locking, opening},
    intake::places,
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
        let (transaction, application) = if matches!(action, Action::Reopen { .. }) {
            let transaction = locking::begin_for_land(&self.database).await?;
            let application = locking::with_land(&transaction, id, None).await?;
            (transaction, application)
        } else {
            let transaction = self.database.write().await?;
            let application = locking::named(&transaction, id).await?;
            (transaction, application)
        };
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
    mut action: Action,
) -> Result<Application> {
    let form = sha256_hex(json!([clerk.to_string(), seen_revision, action]).to_string());
    if seen_revision.is_some_and(|seen| seen != application.revision) {
        let is_repeat = application.last_form == Some(form);
        return if is_repeat { Ok(application) } else { Err(Error::Stale) };
    }
    application.refuse_if_erased()?;

    let (town, now) = (&cases.catalogue.town, cases.clock.now());
    let is_to_decide =
        application.case.status() == Status::UnderReview || application.case.is_changing();
    match &action {
        Action::Decide { decision: Decision::Approved, despite, .. } if is_to_decide => {
            closures::approve_despite(transaction, &application, despite, town, now).await?;
        }
        Action::Cancel { reason } => {
            let closed = closures::on_what_stands(transaction, &application, town).await?.occasions;
            application.may_cancel(!closed.is_empty(), town, now)?;
            // The days that have been used stay paid for.
            let is_lost =
                |it: &Period| it.ends_at > now || closed.iter().any(|closed| closed.overlaps(it));
            let occasions = application.plan.lost(is_lost, town);
            if application.case.permit().is_some() && !occasions.is_empty() {
                action = Action::CancelOccasions { occasions, reason: reason.clone() };
            }
        }
        _ => {}
    }
    let parcel = match action.reprices() {
        true => Some(places::find(transaction, &application.parcel_id).await?),
        false => None,
    };
    let (case, change) = action.outcome(&application, parcel.as_ref(), &cases.catalogue, now)?;

    application.last_form = Some(form);
    if matches!(change, Change::Reopened { .. }) {
        let (plan, parcel) =
            (&application.plan, places::find(transaction, &application.parcel_id).await?);
        // An import may have made the place smaller since.
        Refusal::if_any(plan.outgrows(&parcel.place()))?;
        Refusal::if_any(
            holds::why_unavailable(transaction, (plan, &parcel), None, town, now).await?,
        )?;
        // A permit that was printed before must not read as valid if the case is approved anew.
        application.code = opening::new_permit_code();
    }
    Ok(cases.advance(transaction, application, case, clerk, change).await?)
}
