use std::sync::Arc;

use lasthop_db::Database;
use permit_rules::phrase;

use crate::{
    cases::Cases,
    model::{
        application::Application,
        error::{Result, refuse},
        principal::Citizen,
    },
    payments::Payments,
    store::citizens,
};

#[derive(Clone)]
pub struct Citizens {
    pub database: Arc<Database>,
    pub cases: Cases,
    pub payments: Payments,
}

impl Citizens {
    /// Refuses a name under which nothing is stored, since that is most likely a typo.
    pub async fn named(&self, name: &str) -> Result<Citizen> {
        let citizen = Citizen::named(name)?;
        let account =
            lasthop_signin::account_of(&self.database, &citizen.principal().to_string()).await?;
        if account.is_none() && !citizens::has_anything(&self.database, &citizen).await? {
            return refuse(phrase!("refusal.no-such-citizen"));
        }
        Ok(citizen)
    }

    pub async fn applications(&self, citizen: &Citizen) -> lasthop_db::Result<Vec<Application>> {
        citizens::applications(&self.database, citizen).await
    }
}
