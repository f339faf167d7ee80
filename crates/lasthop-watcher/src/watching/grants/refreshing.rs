//! Gives a grant's access token, and refreshes it.

use std::time::Duration;

use futures_util::future::BoxFuture;
use lasthop_mcp_client::{Authorization, Error as ClientError, PersonsTokens};
use tokio::time::sleep;

use super::{handle::Grants, secret::Secret};
use crate::{
    model::{
        grant::{Grant, LOCK_LASTS, renewal_time},
        ids::GrantId,
    },
    store,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// While the database is down, a new refresh token is only in memory. This keeps it for ten minutes.
const TRIES_TO_STORE: u32 = 6000;

pub struct Tokens {
    pub grants: Grants,
    pub id: GrantId,
}

impl PersonsTokens for Tokens {
    fn bearer<'a>(
        &'a self,
        refused: Option<&'a str>,
    ) -> BoxFuture<'a, Result<String, ClientError>> {
        Box::pin(async move {
            loop {
                match self.current(refused).await? {
                    Some(token) => return Ok(token),
                    None => sleep(BETWEEN_LOOKS).await,
                }
            }
        })
    }
}

impl Tokens {
    /// `None` while another caller is refreshing. Each request reads the row, so a sign-out on any
    /// node counts at once.
    async fn current(&self, refused: Option<&str>) -> Result<Option<String>, ClientError> {
        let Grants { database, clock, vault, refreshes, .. } = &self.grants;
        let grant = store::grants::find(database, &self.id).await.map_err(unstored)?;
        let grant = grant.filter(|it| it.owner.is_some()).ok_or(ClientError::SignedOut)?;
        let authorization = match Secret::of(&grant, vault)? {
            Secret::Token(token) => return Ok(Some(token)),
            Secret::OAuth(authorization) => authorization,
        };
        let (token, now) = (authorization.access_token(), clock.now());
        let is_refused = refused == Some(&token);
        let is_due = is_refused || grant.renew_at.is_some_and(|at| at <= now);
        if !is_due || !authorization.can_be_refreshed() {
            return Ok(Some(token));
        }
        let is_free = !grant.is_being_refreshed(now);
        let refreshing = refresh(self.grants.clone(), grant, authorization);
        let refreshed =
            match is_free.then(|| refreshes.spawn(self.id.clone(), refreshing)).flatten() {
                Some(task) => task.await.unwrap_or(Err(ClientError::Silent)),
                None => Ok(None),
            };
        match refreshed {
            // It is renewed ahead of its end, so the old one may still do.
            Ok(None) | Err(ClientError::Unreachable(_) | ClientError::TokenRefused(_))
                if !is_refused =>
            {
                Ok(Some(token))
            }
            outcome => outcome,
        }
    }
}

/// `None` if another caller was first.
async fn refresh(
    grants: Grants,
    grant: Grant,
    authorization: Box<Authorization>,
) -> Result<Option<String>, ClientError> {
    let Grants { database, clock, vault, .. } = &grants;
    let seal = |it| {
        let sealed = Secret::OAuth(it).sealed(&grant.id, vault);
        sealed.map_err(|error| ClientError::SetUp(error.to_string()))
    };
    // Without a key to store the new token with, the old one must not be spent.
    seal(authorization.clone())?;
    let prepared = authorization.prepare_refresh().await?;
    let locking = async {
        let transaction = database.write().await?;
        let is_ours = store::grants::lock(&transaction, &grant, clock.now() + LOCK_LASTS).await?;
        transaction.commit().await.map(|()| is_ours)
    };
    if !locking.await.map_err(unstored)? {
        return Ok(None);
    }

    let asked_at = clock.now();
    let (after, outcome) = match prepared.run().await {
        Ok(new) => {
            let (token, renew_at) = (new.access_token(), renewal_time(new.life(), asked_at));
            (Grant { sealed: Some(seal(Box::new(new))?), renew_at, ..grant.clone() }, Ok(token))
        }
        Err(ClientError::SignedOut) => {
            tracing::warn!(source = grant.source.as_str(), "a person's sign-in has ended");
            (Grant { sealed: None, ..grant.clone() }, Err(ClientError::SignedOut))
        }
        Err(error) => (grant.clone(), Err(error)),
    };
    let is_stored = store_at_last(&grants, &after).await.map_err(unstored)?;
    if is_stored { outcome.map(Some) } else { Ok(None) }
}

async fn store_at_last(grants: &Grants, grant: &Grant) -> lasthop_db::Result<bool> {
    let store = async || {
        let transaction = grants.database.write().await?;
        let is_stored = store::grants::replace_tokens(&transaction, grant).await?;
        transaction.commit().await.map(|()| is_stored)
    };
    for _ in 1..TRIES_TO_STORE {
        match store().await {
            Err(error) if !matches!(error, lasthop_db::Error::Closed) => sleep(BETWEEN_LOOKS).await,
            outcome => return outcome,
        }
    }
    store().await
}

fn unstored(error: lasthop_db::Error) -> ClientError {
    ClientError::Unreachable(format!("the sign-in cannot be read or stored: {error}"))
}
