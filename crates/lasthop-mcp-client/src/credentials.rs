//! Whom a request to a source comes from.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use lasthop_net::AccessTokens;

use crate::error::Error;

#[derive(Clone)]
pub enum Credential {
    None,
    Fixed(Arc<str>),
    OAuth(Arc<AccessTokens>),
    /// A bearer token that the caller gave in place of the configured credential.
    OfCaller(Arc<str>),
    OfPerson(Arc<dyn PersonsTokens>),
}

/// A person's sign-in, which is stored where this crate cannot see.
pub trait PersonsTokens: Send + Sync {
    /// If the source has `refused` one, it gives a newer where that can be had.
    fn bearer<'a>(&'a self, refused: Option<&'a str>) -> BoxFuture<'a, Result<String, Error>>;
}

impl Credential {
    pub(crate) fn is_configured(&self) -> bool {
        !matches!(self, Self::OfCaller(_) | Self::OfPerson(_))
    }

    pub(crate) async fn bearer(
        &self,
        refused: Option<&str>,
        now: Timestamp,
    ) -> Result<Option<String>, Error> {
        Ok(Some(match self {
            Self::None => return Ok(None),
            Self::Fixed(token) | Self::OfCaller(token) => token.to_string(),
            Self::OfPerson(tokens) => tokens.bearer(refused).await?,
            Self::OAuth(tokens) => {
                if let Some(refused) = refused {
                    tokens.forget(refused).await;
                }
                tokens.current(now).await?
            }
        }))
    }

    pub(crate) fn can_be_renewed(&self) -> bool {
        matches!(self, Self::OAuth(_) | Self::OfPerson(_))
    }
}
