//! A citizen connects an assistant, and ends that again.

use std::sync::Arc;

use axum::response::Redirect;
use jiff::Timestamp;
use lasthop_db::{Clock, Database, Result};
use lasthop_serve::tokens::Token;
use lasthop_signin::{Authority, ConnectionRequest};

use crate::{
    cases::locking,
    model::principal::{Citizen, Principal},
    store::{languages, locks::APPLICATION, sessions, subscriptions},
};

#[derive(Clone)]
pub struct Connections {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub authority: Authority,
}

impl Connections {
    /// The assistant then gets bills and refusals in the `language` of this page. `None` if the
    /// session has just ended.
    pub async fn allow(
        &self,
        citizen: &Citizen,
        session: &Token,
        request: &ConnectionRequest,
        language: &str,
    ) -> Result<Option<Redirect>> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        if sessions::principal(&transaction, session, self.clock.now()).await?.is_none() {
            return Ok(None);
        }
        languages::set(&transaction, citizen, language).await?;
        self.authority.allow(transaction, request, &citizen.principal().to_string()).await.map(Some)
    }

    /// A subscription does not say which assistant made it, so all of the citizen's end too. Their
    /// other assistants subscribe again when they next refresh.
    pub async fn end(&self, citizen: &Principal, id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen).await?;
        if lasthop_signin::end_connection(&transaction, &citizen.to_string(), id).await? {
            let held = subscriptions::held_by(&transaction, citizen, u32::MAX).await?;
            APPLICATION.take(&transaction, held.iter().map(|(_, id)| id)).await?;
            subscriptions::delete_listed(&transaction, &held, Timestamp::MAX).await?;
        }
        transaction.commit().await
    }
}
