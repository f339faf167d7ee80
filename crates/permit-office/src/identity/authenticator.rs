//! Whose a bearer token is, whether we issued it or an identity provider did.

use lasthop_serve::tokens::Token;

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
}

impl Authenticator {
    pub fn new(tokens: Tokens, issuers: Issuers) -> Self {
        Self { tokens, issuers }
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
            _ => Ok(self.tokens.holder_of(token).await?.ok_or(Rejected::Invalid)),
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
