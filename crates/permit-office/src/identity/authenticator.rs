//! Whose a bearer token is, whether we issued it or an identity provider did.

use lasthop_serve::tokens::Token;
use lasthop_signin::Authority;

use super::{
    oidc::{IssuerDown, Issuers, Rejected},
    tokens::Tokens,
};
use crate::model::principal::{Principal, Role};

/// Why a token could be neither accepted nor rejected.
#[derive(Debug, thiserror::Error)]
pub enum Unsure {
    #[error(transparent)]
    Issuer(#[from] IssuerDown),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

#[derive(Clone)]
pub struct Authenticator {
    tokens: Tokens,
    issuers: Issuers,
    authority: Authority,
}

impl Authenticator {
    pub fn new(tokens: Tokens, issuers: Issuers, authority: Authority) -> Self {
        Self { tokens, issuers, authority }
    }

    /// One of our own tokens has its role. A provider's token is taken only in the `wanted` role,
    /// since a clerk may be a citizen at the same provider.
    pub async fn verify(
        &self,
        token: &Token,
        wanted: Role,
    ) -> Result<Result<Principal, Rejected>, Unsure> {
        match self.issuers.of(wanted) {
            Some(issuer) if token.reveal().contains('.') => {
                Ok(issuer.verify_access_token(token.reveal()).await?)
            }
            // A connection is a citizen's, whatever else its person may be.
            None if wanted == Role::Citizen && token.reveal().contains('.') => {
                let connection = self.authority.connection_of(token).await?;
                let holder = connection.and_then(|it| Principal::of_subject(&it.subject));
                Ok(holder.filter(|it| it.role == Role::Citizen).ok_or(Rejected::Invalid))
            }
            _ => Ok(self.tokens.holder_of(token).await?.ok_or(Rejected::Invalid)),
        }
    }

    /// A connection's token is for `/mcp`, and would open here what its citizen has uploaded.
    pub async fn authenticate_for_a_page(
        &self,
        token: &Token,
        wanted: Role,
    ) -> Result<Option<Principal>, Unsure> {
        match self.authority.connection_of(token).await? {
            Some(_) => Ok(None),
            None => self.authenticate(token, wanted).await,
        }
    }

    /// Like [`Self::verify`], without the reason for a rejection.
    pub async fn authenticate(
        &self,
        token: &Token,
        wanted: Role,
    ) -> Result<Option<Principal>, Unsure> {
        Ok(self.verify(token, wanted).await?.ok())
    }
}
