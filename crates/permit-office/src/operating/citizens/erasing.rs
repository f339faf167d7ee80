//! Erasing one citizen. The books keep what they keep of any erased case.

use lasthop_db::Reader;
use permit_rules::{Phrase, Refusal};

use super::handle::Citizens;
use crate::{
    cases::{Cases, locking},
    model::{
        application::Application,
        erasure::{self, Money},
        error::Result,
        principal::{Citizen, Principal},
    },
    operating::retention::{self, CASES_PER_TRANSACTION},
    store::{applications, citizens, discrepancies, locks::APPLICATION, payments, refunds},
};

impl Citizens {
    /// Why an erasure must wait. Empty if it need not.
    pub async fn obstacles(&self, applications: &[Application]) -> lasthop_db::Result<Vec<Phrase>> {
        obstacles(&self.database, &self.cases, applications).await
    }

    /// Gives the number of applications. Their way in goes last, so an erasure that was cut short
    /// can be repeated under the same name.
    pub async fn erase(&self, clerk: &Principal, citizen: &Citizen) -> Result<usize> {
        let all = self.applications(citizen).await?;
        Refusal::if_any(self.obstacles(&all).await?)?;
        while self.erase_some(clerk, citizen).await? {}
        self.database.scrub().await?;
        Ok(all.len())
    }

    /// Says whether any of their applications are left.
    async fn erase_some(&self, clerk: &Principal, citizen: &Citizen) -> Result<bool> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        let all = citizens::applications(&transaction, citizen).await?;
        let ids = Vec::from_iter(all.iter().take(CASES_PER_TRANSACTION as usize).map(|it| &it.id));
        APPLICATION.take(&transaction, &ids).await?;
        let mut locked = Vec::new();
        for id in &ids {
            locked.push(applications::existing(&transaction, id).await?);
        }
        locked.retain(|it| it.citizen == citizen.name());
        Refusal::if_any(obstacles(&transaction, &self.cases, &locked).await?)?;
        let are_any_left = all.len() > ids.len();
        if !are_any_left {
            let subject = citizen.principal().to_string();
            lasthop_signin::remove_account(&transaction, &subject).await?;
            lasthop_signin::end_connections_of(&transaction, &subject).await?;
            citizens::remove(&transaction, citizen).await?;
        }
        retention::erase(&transaction, &self.cases, locked, clerk).await?;
        Ok(transaction.commit().await.map(|()| are_any_left)?)
    }
}

async fn obstacles(
    reader: &Reader,
    cases: &Cases,
    applications: &[Application],
) -> lasthop_db::Result<Vec<Phrase>> {
    let mut found = Vec::new();
    for application in applications {
        let money = Money {
            payments: payments::of(reader, &application.id).await?,
            refunds: refunds::of(reader, &application.id).await?,
            discrepancies: discrepancies::of(reader, &application.id).await?,
        };
        found.extend(erasure::obstacles(
            application,
            &money,
            &cases.catalogue.town,
            cases.clock.now(),
        ));
    }
    Ok(found)
}
