//! A browser's sign-in. The cookie is a token of its own, so no cookie holds a citizen's token.
//!
//! A foreign key ties a session to its token. One that began with an account takes its lock.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Clock, Database, Result, Transaction};
use lasthop_serve::tokens::Token;

use crate::{
    cases::locking,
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
        self.commit_with_a_session(self.database.write().await?, principal, with).await
    }

    /// `None` if the account has just been removed.
    pub async fn start_for_member(&self, member: &Principal) -> Result<Option<Token>> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, member).await?;
        if lasthop_signin::account_of(&transaction, &member.to_string()).await?.is_none() {
            return Ok(None);
        }
        self.commit_with_a_session(transaction, member, None).await.map(Some)
    }

    async fn commit_with_a_session(
        &self,
        transaction: Transaction,
        principal: &Principal,
        with: Option<&Token>,
    ) -> Result<Token> {
        let (session, expires_at) = (Token::generate("session"), self.clock.now() + LIFETIME);
        sessions::insert(&transaction, &session, principal, with, expires_at).await?;
        transaction.commit().await.map(|()| session)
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
