//! From a draft to an application. Nothing binds the citizen until the draft is committed.

use std::sync::Arc;

use lasthop_db::{Database, Reader, Transaction};
use permit_rules::{Plan, Refusal, Statement, phrase};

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
    store::{applications, drafts, land},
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

    /// What [`Self::commit`] would open now.
    pub async fn offer(&self, citizen: &Citizen, parcel_id: &ParcelId) -> Result<Eligible<'_>> {
        let draft = stored(&self.database, citizen).await?;
        eligible(&self.database, &self.cases, citizen, draft, parcel_id).await
    }

    /// Checks again, whatever an earlier check said, and turns the draft into an application that
    /// holds the place.
    pub async fn commit(&self, citizen: &Citizen, parcel_id: &ParcelId) -> Result<Application> {
        let transaction = locking::begin_for_land(&self.database).await?;
        locking::principal(&transaction, citizen.principal()).await?;
        let draft = stored(&transaction, citizen).await?;
        drafts::remove(&transaction, citizen).await?;
        let application = open(&transaction, &self.cases, citizen, draft, parcel_id).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}

async fn stored(reader: &Reader, citizen: &Citizen) -> Result<Draft> {
    drafts::of(reader, citizen).await?.map_or_else(|| refuse(phrase!("refusal.no-draft")), Ok)
}

/// The caller has begun with `begin_for_land`, and has locked the citizen.
pub(super) async fn open(
    transaction: &Transaction,
    cases: &Cases,
    citizen: &Citizen,
    draft: Draft,
    parcel_id: &ParcelId,
) -> Result<Application> {
    locking::land(transaction, &[parcel_id]).await?;
    let eligible = eligible(transaction, cases, citizen, draft, parcel_id).await?;
    opening::open(transaction, citizen, eligible, &cases.catalogue.town, cases.clock.now()).await
}

pub(super) async fn eligible<'a>(
    reader: &Reader,
    cases: &'a Cases,
    citizen: &Citizen,
    draft: Draft,
    parcel_id: &ParcelId,
) -> Result<Eligible<'a>> {
    let permit = cases.catalogue.permit_type(&draft.permit_type)?;
    let (parcel, plan) = (places::find(reader, parcel_id).await?, permit.completed(draft.plan));
    let (town, now) = (&cases.catalogue.town, cases.clock.now());
    let case = permit.open_case(parcel.setting(&plan), &cases.catalogue, now);

    let mut reasons = holds::why_unavailable(reader, (&plan, &parcel), None, town, now).await?;
    let suits =
        permit.has_room(&plan, &parcel.place()) && permit.is_allowed_by(&parcel.attributes, town);
    if !reasons.is_empty() && suits && !plan.is_repeated() && !parcel.retired {
        let (id, searched) = (&parcel.parcel_id, availability::searched_period(&plan, town, now));
        let land = land::around(reader, &[id], (searched, plan.is_shared), None).await?;
        reasons.push(availability::suggest_dates(permit, &plan, (&land, id), town, now));
    }
    let unfinished = applications::unfinished_cases(reader, citizen).await?;
    reasons.extend(too_many_holds(&unfinished, town));
    // The catalogue may ask for more than it did when the draft was made.
    let stated = permit.check_statement(draft.statement.clone());
    let (((plan, case), _), ()) =
        Refusal::both(Refusal::both(case, stated), Refusal::if_any(reasons))?;
    Ok(Eligible { permit, draft: Draft { plan, ..draft }, parcel, case })
}
