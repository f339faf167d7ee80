//! The people who have an account with us: a citizen makes their own, and a clerk is invited.

use std::{net::IpAddr, sync::Arc};

use lasthop_db::{Database, Transaction};
use lasthop_serve::tokens::{PaperCode, Token};
use lasthop_signin::{AccountError, Accounts, Ceremony, Signed};

use super::oidc::Issuers;
use crate::{
    cases::locking,
    model::principal::{Principal, Role},
    store::sessions,
};

#[derive(Clone)]
pub struct Members {
    pub database: Arc<Database>,
    pub accounts: Accounts,
    pub issuers: Issuers,
}

impl Members {
    /// A role that has an identity provider has no accounts here.
    pub fn are_open_to(&self, role: Role) -> bool {
        self.issuers.of(role).is_none()
    }

    /// A token's holder must not change the passkeys or the code, or they would outlast the token.
    pub async fn has_opened_the_account(
        &self,
        member: &Principal,
        session: &Token,
    ) -> lasthop_db::Result<bool> {
        Ok(self.are_open_to(member.role)
            && !sessions::began_with_a_token(&self.database, session).await?
            && lasthop_signin::account_of(&self.database, &member.to_string()).await?.is_some())
    }

    pub async fn begin_passkey(&self, member: &Principal) -> Result<Ceremony, AccountError> {
        self.accounts.begin_making(&member.to_string(), member.name()).await
    }

    /// A new citizen, with the passkey that the form has, if any.
    pub async fn sign_up(
        &self,
        signed: &Signed,
        from: IpAddr,
    ) -> Result<(Principal, PaperCode), AccountError> {
        let passkey = self.accounts.finish_making(signed).await?;
        let citizen = match &passkey {
            Some(passkey) => {
                self.member(&passkey.subject, Role::Citizen).ok_or(AccountError::BadPasskey)?
            }
            None => Principal::newcomer(),
        };
        let code = self.accounts.create(&citizen.to_string(), passkey, from).await?;
        Ok((citizen, code))
    }

    pub async fn invitee(&self, invitation: &Token) -> lasthop_db::Result<Option<Principal>> {
        Ok(self.accounts.invitee(invitation).await?.and_then(|it| self.member(&it, Role::Clerk)))
    }

    /// Whoever had the name before is signed out.
    pub async fn join(
        &self,
        clerk: &Principal,
        invitation: &Token,
        signed: &Signed,
    ) -> Result<PaperCode, AccountError> {
        let passkey = self.accounts.finish_making(signed).await?;
        let transaction = self.lock(clerk).await?;
        let code = self.accounts.accept(&transaction, invitation, passkey).await?;
        sessions::delete_of(&transaction, clerk, None).await?;
        Ok(transaction.commit().await.map(|()| code)?)
    }

    /// Who has this passkey, or else this recovery code, if they have the role.
    pub async fn identify(
        &self,
        signed: &Signed,
        code: &str,
        role: Role,
    ) -> lasthop_db::Result<Option<Principal>> {
        let subject = match signed.credential.as_str() {
            "" => self.accounts.holder_of(&PaperCode::typed(code)).await?,
            _ => match self.accounts.finish_using(signed).await {
                Err(AccountError::Database(cause)) => return Err(cause),
                outcome => outcome.ok(),
            },
        };
        Ok(subject.and_then(|subject| self.member(&subject, role)))
    }

    pub async fn add_passkey(
        &self,
        member: &Principal,
        signed: &Signed,
    ) -> Result<(), AccountError> {
        let passkey = self.accounts.finish_making(signed).await?.ok_or(AccountError::BadPasskey)?;
        let transaction = self.lock(member).await?;
        self.accounts.add_passkey(&transaction, &member.to_string(), passkey).await?;
        Ok(transaction.commit().await?)
    }

    /// It may have been on a phone that is lost, so every other browser is signed out.
    pub async fn remove_passkey(
        &self,
        member: &Principal,
        id: &str,
        session: &Token,
    ) -> lasthop_db::Result<()> {
        let transaction = self.lock(member).await?;
        self.accounts.remove_passkey(&transaction, &member.to_string(), id).await?;
        sessions::delete_of(&transaction, member, Some(session)).await?;
        transaction.commit().await
    }

    /// Someone may have seen the old one, so every other browser is signed out.
    pub async fn replace_code(
        &self,
        member: &Principal,
        session: &Token,
    ) -> Result<PaperCode, AccountError> {
        let transaction = self.lock(member).await?;
        let code = self.accounts.replace_code(&transaction, &member.to_string()).await?;
        sessions::delete_of(&transaction, member, Some(session)).await?;
        Ok(transaction.commit().await.map(|()| code)?)
    }

    fn member(&self, subject: &str, role: Role) -> Option<Principal> {
        Principal::of_subject(subject).filter(|it| it.role == role && self.are_open_to(role))
    }

    async fn lock(&self, member: &Principal) -> lasthop_db::Result<Transaction> {
        let transaction = self.database.write().await?;
        locking::principal(&transaction, member).await.map(|()| transaction)
    }
}
