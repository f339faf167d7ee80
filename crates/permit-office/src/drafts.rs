//! The first half of the errand. Nothing binds the citizen until the draft is committed.

use lasthop_db::{Reader, Transaction, sql};
use permit_rules::{Case, PermitType, Plan, Refusal, Statement};

use crate::{
    Office, Parcel,
    applications::Application,
    error::{Result, refuse},
    principals::Citizen,
};

pub struct Draft {
    pub permit_type: String,
    pub plan: Plan,
    pub statement: Statement,
}

/// A draft that passed every check for one parcel.
pub struct Eligible<'a> {
    pub permit: &'a PermitType,
    pub draft: Draft,
    pub parcel: Parcel,
    pub case: Case,
}

impl Draft {
    pub async fn of(reader: &Reader, citizen: &Citizen) -> lasthop_db::Result<Option<Self>> {
        sql("SELECT * FROM drafts WHERE citizen = $1")
            .bind(citizen.name())
            .optional(reader, |row| {
                let (plan, statement) = (row.json("plan")?, row.json("statement")?);
                Ok(Self { permit_type: row.get("permit_type")?, plan, statement })
            })
            .await
    }
}

impl Office {
    /// Replaces the citizen's draft. A refused plan discards it, so that an older choice cannot be
    /// committed by mistake.
    pub(crate) async fn draft(
        &self,
        citizen: &Citizen,
        permit_type: &str,
        plan: Result<Plan, Refusal>,
        statement: Statement,
    ) -> Result<Plan> {
        let now = self.clock.now();
        let checked = match self.catalogue.permit_type(permit_type) {
            Ok(permit) => Refusal::both(
                plan.and_then(|plan| {
                    permit.check_plan(&plan, &self.catalogue.town, now).map(|()| plan)
                }),
                permit.check_statement(statement),
            ),
            Err(unknown) => Refusal::both(Err(unknown), plan.map(|_| statement)),
        };
        let transaction = self.database.write().await?;
        discard(&transaction, citizen).await?;
        if let Ok((plan, statement)) = &checked {
            sql("INSERT INTO drafts (citizen, permit_type, plan, statement, created_at) VALUES ($1, $2, $3, $4, $5)")
                .bind(citizen.name())
                .bind(permit_type)
                .bind_json(plan)
                .bind_json(statement)
                .bind(now)
                .run(&transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(checked?.0)
    }

    pub(crate) async fn discard_draft(&self, citizen: &Citizen) -> Result<()> {
        let transaction = self.database.write().await?;
        discard(&transaction, citizen).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn check_eligibility(&self, citizen: &Citizen, parcel_id: &str) -> Result<()> {
        self.eligible(&self.database, citizen, parcel_id).await.map(drop)
    }

    /// Checks again, whatever an earlier check said, and turns the draft into an application that
    /// holds the place.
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
        let Some(draft) = Draft::of(reader, citizen).await? else {
            return refuse(
                "There is no draft. Call select_permit_type first, or check_status if it was committed already.",
            );
        };
        let permit = self.catalogue.permit_type(&draft.permit_type)?;
        let (parcel, plan) = (Parcel::find(reader, parcel_id).await?, &draft.plan);
        let case = permit.open_case(plan, &parcel.place(), &self.catalogue.town, self.clock.now());

        let mut reasons = self.clashes(reader, &parcel.parcel_id, plan).await?;
        if !reasons.is_empty() && permit.suits(plan, &parcel.place()) {
            reasons.push(self.suggest_dates(reader, &parcel.parcel_id, permit, plan).await?);
        }
        reasons.extend(self.too_many_holds(reader, citizen).await?);
        // The catalogue may ask for more than it did when the draft was made.
        let stated = permit.check_statement(draft.statement.clone());
        let ((case, _), ()) = Refusal::both(Refusal::both(case, stated), Refusal::if_any(reasons))?;
        Ok(Eligible { permit, draft, parcel, case })
    }

    async fn too_many_holds(&self, reader: &Reader, citizen: &Citizen) -> Result<Option<String>> {
        let most = self.catalogue.town.max_unpaid_holds;
        let cases = sql("SELECT state FROM applications WHERE citizen = $1 AND finished = 0")
            .bind(citizen.name())
            .all(reader, |row| row.json::<Case>("state"))
            .await?;
        let unpaid = cases.iter().filter(|case| case.pay_by().is_some()).count();
        Ok((unpaid >= most as usize).then(|| {
            format!(
                "A citizen may hold at most {most} places without having paid, and this one holds {unpaid}. \
                 Pay for one or withdraw it, and then commit again. list_applications shows them."
            )
        }))
    }
}

async fn discard(transaction: &Transaction, citizen: &Citizen) -> lasthop_db::Result<()> {
    let discarding = sql("DELETE FROM drafts WHERE citizen = $1").bind(citizen.name());
    discarding.run(transaction).await.map(drop)
}
