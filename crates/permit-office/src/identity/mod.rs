//! Who a token stands for: one of our own, or a JWT from an identity provider.
//!
//! Of a provider's claims only the subject is used, and a citizen's only as a hash: it may be an
//! email address.

mod issuer;
mod login;
mod scopes;

use anyhow::Result;
pub use issuer::{Issuer, IssuerDown};
use lasthop_db::Clock;
use lasthop_net::trusted_client;
use lasthop_serve::{
    public_url::{PublicUrl, web_url},
    tokens::Token,
};
pub use login::Login;
use serde::Deserialize;

use crate::{Office, Role, principals::Principal};

/// The `[sign_in]` table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignInConfig {
    pub citizens: Option<IssuerConfig>,
    clerks: Option<IssuerConfig>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IssuerConfig {
    /// Kept as written, because a token's `iss` must equal it to the letter.
    pub issuer: String,
    client_id: String,
    client_secret: Option<Token>,
    audience: Option<String>,
    #[serde(default)]
    pub scopes: Vec<String>,
    subject_claim: Option<String>,
    /// Who is a clerk: whoever has `value` in `claim`, or is one of `subjects`.
    claim: Option<String>,
    value: Option<String>,
    #[serde(default)]
    subjects: Vec<String>,
}

#[derive(Default)]
pub struct Issuers {
    citizens: Option<Issuer>,
    clerks: Option<Issuer>,
}

/// Why a token lets nobody in.
pub enum Rejected {
    Invalid,
    LacksScope,
}

#[derive(Debug, thiserror::Error)]
pub enum Unsure {
    #[error(transparent)]
    Issuer(#[from] IssuerDown),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl SignInConfig {
    /// The table and the key that are wrong, and what to do.
    pub fn fault(&self) -> Option<(&'static str, &'static str, &'static str)> {
        [("citizens", &self.citizens), ("clerks", &self.clerks)].into_iter().find_map(
            |(table, config)| {
                let config = config.as_ref()?;
                let picks = config.claim.is_some() || !config.subjects.is_empty();
                let is_scope = |scope: &String| {
                    !scope.is_empty()
                        && scope.chars().all(|c| c.is_ascii_graphic() && !"\"\\".contains(c))
                };
                let faults = [
                    (
                        web_url(&config.issuer).is_none(),
                        "issuer",
                        "expected the provider's URL, as its tokens give it in `iss`",
                    ),
                    (
                        !config.scopes.iter().all(is_scope),
                        "scopes",
                        "give each scope by itself, with no space",
                    ),
                    (
                        config.claim.is_some() != config.value.is_some(),
                        "claim",
                        "give it together with `value`",
                    ),
                    (
                        table == "clerks" && !picks,
                        "claim",
                        "say who is a clerk: give `claim` and `value`, or `subjects`",
                    ),
                    (
                        table == "citizens" && picks,
                        "claim",
                        "`claim` and `subjects` are for [sign_in.clerks]",
                    ),
                ];
                faults
                    .into_iter()
                    .find_map(|(holds, key, advice)| holds.then_some((table, key, advice)))
            },
        )
    }
}

impl Issuers {
    pub fn new(config: &SignInConfig, public_url: &PublicUrl, clock: &Clock) -> Result<Self> {
        let issuer = |config: &Option<IssuerConfig>, role| {
            let new = |config| {
                anyhow::Ok(Issuer::new(
                    config,
                    role,
                    public_url,
                    trusted_client().build()?,
                    clock.clone(),
                ))
            };
            config.clone().map(new).transpose()
        };
        Ok(Self {
            citizens: issuer(&config.citizens, Role::Citizen)?,
            clerks: issuer(&config.clerks, Role::Clerk)?,
        })
    }

    pub fn of(&self, role: Role) -> Option<&Issuer> {
        match role {
            Role::Citizen => self.citizens.as_ref(),
            Role::Clerk => self.clerks.as_ref(),
            Role::Watcher | Role::Metrics | Role::Provider => None,
        }
    }
}

impl Office {
    /// One of our own tokens has its role. A provider's is taken only in the `wanted` one, since a
    /// clerk may be a citizen at the same provider.
    pub(crate) async fn judge_token(
        &self,
        token: &Token,
        wanted: Role,
    ) -> Result<Result<Principal, Rejected>, Unsure> {
        match self.issuers.of(wanted) {
            Some(issuer) if token.reveal().contains('.') => {
                Ok(issuer.bearer_of(token.reveal()).await?)
            }
            _ => Ok(self.holder_of(token).await?.ok_or(Rejected::Invalid)),
        }
    }

    /// For a caller who is not told why.
    pub(crate) async fn authenticate(
        &self,
        token: &Token,
        wanted: Role,
    ) -> Result<Option<Principal>, Unsure> {
        Ok(self.judge_token(token, wanted).await?.ok())
    }
}
