//! What a citizen does with their applications: finds and lists them, agrees to the fees, withdraws.

use std::{num::NonZeroU32, sync::Arc};

use lasthop_db::{Database, Reader};
use permit_rules::{Cents, Status, phrase};

use crate::{
    cases::{Cases, closures, locking, lookup, money},
    model::{
        application::Application,
        error::{Error, Result, refuse},
        history::{Change, Consent},
        ids::{ApplicationId, ApplicationRef},
        principal::Citizen,
        withdrawal::Withdrawal,
    },
    store::applications::{self, Order},
};

const PAGE: usize = 20;

#[derive(Clone)]
pub struct Applications {
    database: Arc<Database>,
    cases: Cases,
}

impl Applications {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    /// With no id: the citizen's one unfinished application, or else their latest.
    pub async fn current(
        &self,
        citizen: &Citizen,
        id: Option<&ApplicationRef>,
    ) -> Result<Application> {
        lookup::current(&self.database, citizen, id).await
    }

    /// Gives the number of the next page too, if there is one.
    pub async fn page(
        &self,
        citizen: &Citizen,
        order: Order,
        page: NonZeroU32,
    ) -> lasthop_db::Result<(Vec<Application>, Option<u32>)> {
        let (limit, offset) = (PAGE as i64 + 1, i64::from(page.get() - 1) * PAGE as i64);
        let now = self.cases.clock.now();
        let mut listed =
            applications::list(&self.database, citizen, order, limit, offset, now).await?;
        let next = page.get().checked_add(1).filter(|_| listed.len() > PAGE);
        listed.truncate(PAGE);
        Ok((listed, next))
    }

    /// Records the citizen's own yes to the bill that they were shown.
    pub async fn consent(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        bill_version: u32,
        how: Consent,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = locking::owned(&transaction, citizen, id).await?;
        let case = application.case.consent(bill_version)?;
        closures::refuse_money_if_closed(&transaction, &application, &self.cases.catalogue.town)
            .await?;
        let change = Change::FeesAgreed { bill_version, amount_minor: case.due(), how };
        let application =
            self.cases.advance(&transaction, application, case, citizen.actor(), change).await?;
        transaction.commit().await?;
        Ok(application)
    }

    /// What [`Self::withdraw`] would do now.
    pub async fn preview_withdrawal(&self, application: &Application) -> Result<Withdrawal> {
        self.withdrawal(&self.database, application).await
    }

    /// Gives the refund too. `shown` is the status and the refund that the citizen has seen.
    pub async fn withdraw(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        shown: Option<(Status, Cents)>,
    ) -> Result<(Application, Cents)> {
        let transaction = self.database.write().await?;
        let application = locking::owned(&transaction, citizen, id).await?;
        let Withdrawal { case, refund, .. } = self.withdrawal(&transaction, &application).await?;
        if shown.is_some_and(|shown| shown != (application.case.status(), refund)) {
            return Err(Error::Stale);
        }
        let (actor, change) = (citizen.actor(), Change::Withdrawn);
        let application =
            self.cases.advance(&transaction, application, case, actor, change).await?;
        Ok(transaction.commit().await.map(|()| (application, refund))?)
    }

    /// A withdrawal that is safe to repeat. `is_named` says whether the citizen gave the
    /// application's id, or left it to [`Self::current`].
    pub async fn withdraw_once(
        &self,
        citizen: &Citizen,
        application: Application,
        is_named: bool,
    ) -> Result<(Application, Cents)> {
        let Application { id, reference, case, .. } = &application;
        match case.status() {
            Status::Withdrawn => Ok((application, Cents::ZERO)),
            // Otherwise a repeated call would go on to the citizen's next application.
            _ if case.permit().is_some() && !is_named => {
                refuse(phrase!("refusal.name-the-permit", reference, id = id.as_str()))
            }
            _ => self.withdraw(citizen, id, None).await,
        }
    }

    async fn withdrawal(&self, reader: &Reader, application: &Application) -> Result<Withdrawal> {
        let town = &self.cases.catalogue.town;
        let case = application.as_withdrawn(town, self.cases.clock.now())?;
        let case = closures::waive_fees_if_closed(reader, application, case, town).await?;
        let missing = money::missing(reader, application).await?;
        Ok(Withdrawal::new(&application.case, case, missing))
    }
}
