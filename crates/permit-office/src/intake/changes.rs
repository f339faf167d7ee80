//! A change of plan, by the citizen or by a clerk for them.

use std::sync::Arc;

use lasthop_db::{Database, Reader};
use permit_rules::{Cents, Refusal, phrase};

use super::places;
use crate::{
    cases::{Cases, holds, locking, lookup, money},
    model::{
        amendment::Amendment,
        application::Application,
        error::{Error, Result, refuse},
        history::Change,
        ids::{ApplicationId, ApplicationRef},
        principal::{Citizen, Principal},
        proposal::{ChangeRequest, Proposal, Shown},
    },
};

#[derive(Clone)]
pub struct Changes {
    database: Arc<Database>,
    cases: Cases,
}

impl Changes {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// What [`Self::request`] would do now. `None` if it would change nothing.
    pub async fn preview(
        &self,
        citizen: &Citizen,
        application: &Application,
        request: &ChangeRequest,
    ) -> Result<Option<Proposal>> {
        self.propose(&self.database, citizen, application, request).await
    }

    /// Safe to repeat.
    pub async fn request(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        request: &ChangeRequest,
        shown: Shown,
    ) -> Result<Application> {
        let transaction = locking::begin_for_land(&self.database).await?;
        let mut application =
            locking::with_land(&transaction, &id.into(), request.parcel_id.as_ref()).await?;
        if application.citizen != citizen.name() {
            return refuse(phrase!("refusal.not-yours"));
        }
        let Some(Proposal { wanted, difference, case, step }) =
            self.propose(&transaction, citizen, &application, request).await?
        else {
            return Ok(transaction.commit().await.map(|()| application)?);
        };
        if shown.revision.is_some_and(|it| it != application.revision)
            || shown.total.is_some_and(|it| it != case.quote().total())
        {
            return Err(Error::Stale);
        }
        if !difference.is_nothing() {
            application.amendment = Some(Amendment::asking_for(wanted, difference));
        }
        let application =
            self.cases.advance(&transaction, application, case, citizen.actor(), step).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }

    /// [`Self::request`], by a clerk for any application.
    pub async fn make(
        &self,
        clerk: &Principal,
        id: &ApplicationRef,
        request: &ChangeRequest,
        seen_revision: Option<i64>,
    ) -> Result<Application> {
        let application = lookup::named(&self.database, id).await?;
        application.refuse_if_erased()?;
        let citizen = Citizen::named(&application.citizen)?.helped_by(clerk.clone());
        self.request(
            &citizen,
            &application.id,
            request,
            Shown { revision: seen_revision, total: None },
        )
        .await
    }

    /// Gives up the change that is open, if any. The permit stays.
    pub async fn take_back(&self, citizen: &Citizen, id: &ApplicationId) -> Result<Application> {
        let transaction = self.database.write().await?;
        let mut application = locking::owned(&transaction, citizen, id).await?;
        if let Some(case) = application.case.without_change() {
            let (actor, step) = (citizen.actor(), Change::NewPlanWithdrawn);
            application = self.cases.advance(&transaction, application, case, actor, step).await?;
        }
        Ok(transaction.commit().await.map(|()| application)?)
    }

    async fn propose(
        &self,
        reader: &Reader,
        citizen: &Citizen,
        application: &Application,
        request: &ChangeRequest,
    ) -> Result<Option<Proposal>> {
        let (catalogue, now) = (&self.cases.catalogue, self.cases.clock.now());
        if *request == ChangeRequest::default() {
            return Err(Error::Invalid(phrase!("refusal.nothing-to-change").into()));
        }
        let standing = places::find(reader, &application.parcel_id).await?;
        let from = places::find(reader, application.in_hand().1).await?;
        let to =
            places::find(reader, request.parcel_id.as_ref().unwrap_or(&from.parcel_id)).await?;
        let (revision, is_by_a_clerk) = (&request.revision, citizen.is_helped());
        let proposal = Proposal::new(
            application,
            revision,
            [&standing, &from, &to],
            is_by_a_clerk,
            catalogue,
            now,
        )?;
        if let Some(Proposal { wanted, .. }) = &proposal {
            if money::missing(reader, application).await? > Cents::ZERO {
                return refuse(phrase!(
                    "refusal.money-unsettled",
                    reference = &application.reference
                ));
            }
            let (wanted, own) = ((&wanted.plan, &to), Some(application));
            Refusal::if_any(
                holds::why_unavailable(reader, wanted, own, &catalogue.town, now).await?,
            )?;
        }
        Ok(proposal)
    }
}
