//! The first half of the errand. Nothing binds the citizen until the draft is committed.

use lasthop_db::{Reader, Transaction, sql};
use permit_rules::{Case, PermitType, Plan, Refusal};

use crate::{Office, Parcel, applications::Application, error::Result, principals::Citizen};

/// A draft that passed every check for one parcel.
pub struct Eligible<'a> {
    pub permit: &'a PermitType,
    pub plan: Plan,
    pub parcel: Parcel,
    pub case: Case,
}

impl Office {
    /// Replaces the citizen's draft. A refused plan discards it, so that an older choice cannot be
    /// committed by mistake.
    pub(crate) async fn draft(
        &self,
        citizen: &Citizen,
        permit_type: &str,
        plan: Result<Plan, Refusal>,
    ) -> Result<Plan> {
        let checked = match (self.catalogue.permit_type(permit_type), plan) {
            (Ok(permit), Ok(plan)) => permit
                .check_plan(&plan, &self.catalogue.town, self.clock.now())
                .map(|()| (permit, plan)),
            (permit, plan) => {
                let refusals = permit.err().into_iter().chain(plan.err());
                Err(Refusal { reasons: refusals.flat_map(|refusal| refusal.reasons).collect() })
            }
        };
        let transaction = self.database.write().await?;
        discard(&transaction, citizen).await?;
        if let Ok((permit, plan)) = &checked {
            sql("INSERT INTO drafts (citizen, permit_type, starts_at, ends_at, attendees) VALUES ($1, $2, $3, $4, $5)")
                .bind(citizen.name())
                .bind(&permit.id)
                .bind(plan.starts_at)
                .bind(plan.ends_at)
                .bind(plan.attendees)
                .run(&transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(checked?.1)
    }

    pub(crate) async fn discard_draft(&self, citizen: &Citizen) -> Result<()> {
        let transaction = self.database.write().await?;
        discard(&transaction, citizen).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn check_eligibility(&self, citizen: &Citizen, parcel_id: &str) -> Result<()> {
        self.eligible(&self.database, citizen, parcel_id).await.map(drop)
    }

    /// Checks again, whatever an earlier check said, and turns the draft into an application.
    pub(crate) async fn commit(&self, citizen: &Citizen, parcel_id: &str) -> Result<Application> {
        let transaction = self.database.write().await?;
        let eligible = self.eligible(&transaction, citizen, parcel_id).await?;
        let application = self.open_application(&transaction, citizen, eligible).await?;
        discard(&transaction, citizen).await?;
        transaction.commit().await?;
        Ok(application)
    }

    async fn eligible(
        &self,
        reader: &Reader,
        citizen: &Citizen,
        parcel_id: &str,
    ) -> Result<Eligible<'_>> {
        let draft =
            sql("SELECT permit_type, starts_at, ends_at, attendees FROM drafts WHERE citizen = $1")
                .bind(citizen.name())
                .optional(reader, |row| {
                    Ok((row.get::<String>("permit_type")?, crate::applications::read_plan(row)?))
                })
                .await?;
        let (permit_type, plan) = draft.ok_or_else(|| {
            Refusal::because(
                "There is no draft. Call select_permit_type first, or check_status if it was committed already.",
            )
        })?;
        let permit = self.catalogue.permit_type(&permit_type)?;
        let parcel = Parcel::find(reader, parcel_id).await?;
        let case =
            permit.open_case(&plan, parcel.area_m2, &self.catalogue.town, self.clock.now())?;
        Ok(Eligible { permit, plan, parcel, case })
    }
}

async fn discard(transaction: &Transaction, citizen: &Citizen) -> lasthop_db::Result<()> {
    let discarding = sql("DELETE FROM drafts WHERE citizen = $1").bind(citizen.name());
    discarding.run(transaction).await.map(drop)
}
