//! Why a use case did not do what it was asked.

use permit_rules::{Phrase, Refusal, phrase, refusal};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", phrase!("refusal.not-found"))]
    NotFound,
    #[error("{}", phrase!("refusal.stale"))]
    Stale,
    /// It would be wrong for any application.
    #[error(transparent)]
    Invalid(Refusal),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

impl Error {
    pub fn into_refusal(self) -> Result<Refusal, lasthop_db::Error> {
        match self {
            Self::NotFound => Ok(refusal!("refusal.not-found")),
            Self::Stale => Ok(refusal!("refusal.stale")),
            Self::Invalid(refusal) | Self::Refused(refusal) => Ok(refusal),
            Self::Database(cause) => Err(cause),
        }
    }
}

pub fn refuse<T>(reason: Phrase) -> Result<T> {
    Err(Refusal::from(reason).into())
}
