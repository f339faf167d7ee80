//! The bearer tokens that the command line issues. They need no identity provider.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_serve::tokens::Token;

use crate::{
    model::{
        error::{Result, refuse},
        ids::TokenId,
        principal::{Principal, Role},
        token::IssuedToken,
    },
    store::{subscriptions, tokens},
};

#[derive(Clone)]
pub struct Tokens {
    database: Arc<Database>,
    clock: Clock,
}

impl Tokens {
    pub fn new(database: Arc<Database>, clock: Clock) -> Self {
        Self { database, clock }
    }

    /// The token is shown once. Only its hash is kept.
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
    pub async fn revoke(&self, id: &TokenId) -> Result<Principal> {
        let transaction = self.database.write().await?;
        let Some(holder) = tokens::delete(&transaction, &id.as_str().trim().into()).await? else {
            return refuse("There is no token with that id: see `permit-office token list`.");
        };
        subscriptions::delete_if_holder_has_no_token(&transaction, &holder).await?;
        transaction.commit().await?;
        Ok(holder)
    }
}
