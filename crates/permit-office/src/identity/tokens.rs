//! The bearer tokens that the command line issues. They need no identity provider.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Clock, Database, Transaction};
use lasthop_serve::tokens::Token;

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

    /// Ends the token's sessions too, and if it was its holder's last, their subscriptions.
    ///
    /// A watcher has many, so they go in batches. The token goes last, with those that were made
    /// meanwhile, so a revocation that is cut short can be run again.
    pub async fn revoke(&self, id: &TokenId) -> Result<Principal> {
        let id = TokenId::from(id.as_str().trim());
        let Some(holder) = tokens::holder_by_id(&self.database, &id).await? else {
            return refuse("There is no token with that id: see `permit-office token list`.");
        };
        let held = subscriptions::count_held(&self.database, &holder, Timestamp::MIN).await?;
        for _ in 0..held / SUBSCRIPTIONS_AT_ONCE {
            let transaction = self.database.write().await?;
            unsubscribe_if_last(&transaction, &holder, &id, SUBSCRIPTIONS_AT_ONCE).await?;
            transaction.commit().await?;
        }
        let transaction = self.database.write().await?;
        unsubscribe_if_last(&transaction, &holder, &id, u32::MAX).await?;
        tokens::delete(&transaction, &id).await?;
        transaction.commit().await?;
        Ok(holder)
    }
}

/// Deletes up to `most` of the holder's subscriptions, unless they have another token.
async fn unsubscribe_if_last(
    transaction: &Transaction,
    holder: &Principal,
    token: &TokenId,
    most: u32,
) -> lasthop_db::Result<()> {
    locking::principal(transaction, holder).await?;
    if tokens::has_another(transaction, holder, token).await? {
        return Ok(());
    }
    let held = subscriptions::held_by(transaction, holder, most).await?;
    APPLICATION.take(transaction, held.iter().map(|(_, id)| id)).await?;
    subscriptions::delete_listed(transaction, &held, Timestamp::MAX).await.map(drop)
}
