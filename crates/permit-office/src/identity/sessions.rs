//! A browser's sign-in. The cookie is a token of its own, so no cookie holds a citizen's token.
//!
//! Each change is one statement, and a foreign key ties a session to its token, so none takes a lock.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Clock, Database, Result};
use lasthop_serve::tokens::Token;

use crate::{
    model::principal::Principal,
    store::{sessions, sweeps},
};

const LIFETIME: SignedDuration = SignedDuration::from_hours(12);

#[derive(Clone)]
pub struct Sessions {
    database: Arc<Database>,
    clock: Clock,
}

impl Sessions {
    pub fn new(database: Arc<Database>, clock: Clock) -> Self {
        Self { database, clock }
    }

    /// A session that began `with` a token ends when that token is revoked.
    pub async fn start(&self, principal: &Principal, with: Option<&Token>) -> Result<Token> {
        let (session, expires_at) = (Token::generate("session"), self.clock.now() + LIFETIME);
        let transaction = self.database.write().await?;
        sessions::insert(&transaction, &session, principal, with, expires_at).await?;
        transaction.commit().await?;
        Ok(session)
    }

    pub async fn principal(&self, session: &Token) -> Result<Option<Principal>> {
        sessions::principal(&self.database, session, self.clock.now()).await
    }

    pub async fn end(&self, session: &Token) -> Result<()> {
        let transaction = self.database.write().await?;
        sessions::delete(&transaction, session).await?;
        transaction.commit().await
    }

    pub async fn forget_expired(&self, now: Timestamp) -> Result<()> {
        sweeps::SESSIONS.run(&self.database, now).await.map(drop)
    }
}
