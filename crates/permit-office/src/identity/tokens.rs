//! The bearer tokens that the command line issues. They need no identity provider.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database};
use lasthop_serve::tokens::Token;
use permit_rules::phrase;

use crate::{
    cases::locking,
    model::{
        error::{Result, refuse},
        ids::TokenId,
        principal::{Principal, Role},
        token::IssuedToken,
    },
    store::{locks::APPLICATION, subscriptions, tokens},
};

const SUBSCRIPTIONS_AT_ONCE: u32 = 500;

#[derive(Clone)]
pub struct Tokens {
    database: Arc<Database>,
    clock: Clock,
}

impl Tokens {
    pub fn new(database: Arc<Database>, clock: Clock) -> Self {
        Self { database, clock }
    }

    /// The token is shown once. Only its hash is kept. One insert needs no lock.
    pub async fn create(&self, name: &str, role: Role) -> Result<Token> {
        let (holder, token) = (Principal::new(name, role)?, Token::generate("po"));
        let transaction = self.database.write().await?;
        tokens::insert(&transaction, &token, &holder, self.clock.now()).await?;
        transaction.commit().await?;
        Ok(token)
    }

    pub async fn holder_of(&self, token: &Token) -> lasthop_db::Result<Option<Principal>> {
        tokens::holder_of(&self.database, token).await
    }

    pub async fn list(&self) -> lasthop_db::Result<Vec<IssuedToken>> {
        tokens::all(&self.database).await
    }

    /// Ends the token's sessions too, and if it was its holder's last, their subscriptions and any
    /// assistants that they connected with it.
    ///
    /// The token goes first, which needs no lock. A watcher has many subscriptions, so they follow
    /// in batches. If that is cut short, the rest expire, since nobody can refresh them.
    pub async fn revoke(&self, id: &TokenId) -> Result<Principal> {
        let id = TokenId::from(id.as_str().trim());
        let Some(holder) = tokens::holder_by_id(&self.database, &id).await? else {
            return refuse(phrase!("refusal.no-such-token"));
        };
        let transaction = self.database.write().await?;
        locking::principal(&transaction, &holder).await?;
        tokens::delete(&transaction, &id).await?;
        // Whoever had the token may have connected an assistant with it.
        lasthop_signin::end_connections_of(&transaction, &holder.to_string()).await?;
        transaction.commit().await?;
        while unsubscribe_batch(&self.database, &holder).await? {}
        Ok(holder)
    }
}

/// Deletes some of the holder's subscriptions, unless they have a token. Says whether to go on.
async fn unsubscribe_batch(database: &Database, holder: &Principal) -> lasthop_db::Result<bool> {
    let transaction = database.write().await?;
    locking::principal(&transaction, holder).await?;
    if tokens::any_held_by(&transaction, holder).await? {
        return transaction.commit().await.map(|()| false);
    }
    let held = subscriptions::held_by(&transaction, holder, SUBSCRIPTIONS_AT_ONCE).await?;
    APPLICATION.take(&transaction, held.iter().map(|(_, id)| id)).await?;
    subscriptions::delete_listed(&transaction, &held, Timestamp::MAX).await?;
    transaction.commit().await?;
    Ok(held.len() == SUBSCRIPTIONS_AT_ONCE as usize)
}
