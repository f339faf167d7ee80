//! From a draft to an application. Nothing binds the citizen until the draft is committed.

use std::sync::Arc;

use lasthop_db::{Database, Reader};
use permit_rules::{Plan, Refusal, Statement};

use crate::{
    cases::{Cases, holds, locking, opening},
    intake::places,
    model::{
        application::Application,
        availability,
        draft::{Draft, Eligible, too_many_holds},
        error::{Result, refuse},
        ids::ParcelId,
        principal::Citizen,
    },
    store::{applications, bookings, drafts},
};

#[derive(Clone)]
pub struct Drafts {
    database: Arc<Database>,
    cases: Cases,
}

impl Drafts {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// Replaces the citizen's draft. A refused plan discards it, so that an older choice cannot be
    /// committed by mistake.
    pub async fn save(
        &self,
        citizen: &Citizen,
        permit_type: &str,
        plan: Result<Plan, Refusal>,
        statement: Statement,
    ) -> Result<Plan> {
        let now = self.cases.clock.now();
        let checked = Draft::checked(permit_type, plan, statement, &self.cases.catalogue, now);
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        drafts::remove(&transaction, citizen).await?;
        if let Ok(draft) = &checked {
            drafts::insert(&transaction, citizen, draft, now).await?;
        }
        transaction.commit().await?;
        Ok(checked?.plan)
    }

    pub async fn discard(&self, citizen: &Citizen) -> Result<()> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        drafts::remove(&transaction, citizen).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn check_eligibility(&self, citizen: &Citizen, parcel_id: &ParcelId) -> Result<()> {
        self.eligible(&self.database, citizen, parcel_id).await.map(drop)
    }

    /// Checks again, whatever an earlier check said, and turns the draft into an application that
    /// holds the place.
    pub async fn commit(&self, citizen: &Citizen, parcel_id: &ParcelId) -> Result<Application> {
        let transaction = locking::begin_for_land(&self.database).await?;
        locking::principal(&transaction, citizen.principal()).await?;
        locking::land(&transaction, parcel_id).await?;
        let eligible = self.eligible(&transaction, citizen, parcel_id).await?;
        let (town, now) = (&self.cases.catalogue.town, self.cases.clock.now());
        drafts::remove(&transaction, citizen).await?;
        let application = opening::open(&transaction, citizen, eligible, town, now).await?;
        transaction.commit().await?;
        Ok(application)
    }

    async fn eligible(
        &self,
        reader: &Reader,
        citizen: &Citizen,
        parcel_id: &ParcelId,
    ) -> Result<Eligible<'_>> {
        let Some(draft) = drafts::of(reader, citizen).await? else {
            return refuse(
                "There is no draft. Call select_permit_type first, or check_status if it was committed already.",
            );
        };
        let permit = self.cases.catalogue.permit_type(&draft.permit_type)?;
        let (parcel, plan) = (places::find(reader, parcel_id).await?, &draft.plan);
        let (town, now) = (&self.cases.catalogue.town, self.cases.clock.now());
        let case = permit.open_case(plan, &parcel.place(), town, now);

        let mut reasons = holds::why_unavailable(reader, &parcel.parcel_id, plan, town).await?;
        if !reasons.is_empty() && permit.suits(plan, &parcel.place()) {
            let searched = availability::searched_period(plan, town, now);
            let taken = bookings::during(reader, &parcel.parcel_id, searched).await?;
            reasons.push(availability::suggest_dates(permit, plan, &taken, town, now));
        }
        let unfinished = applications::unfinished_cases(reader, citizen).await?;
        reasons.extend(too_many_holds(&unfinished, town));
        // The catalogue may ask for more than it did when the draft was made.
        let stated = permit.check_statement(draft.statement.clone());
        let ((case, _), ()) = Refusal::both(Refusal::both(case, stated), Refusal::if_any(reasons))?;
        Ok(Eligible { permit, draft, parcel, case })
    }
}
