//! Why a use case did not do what it was asked.

use permit_rules::Refusal;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no application with that id or reference.")]
    NotFound,
    #[error("The application has changed since it was shown. Look at it again.")]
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
            Self::NotFound | Self::Stale => Ok(Refusal::because(self.to_string())),
            Self::Invalid(refusal) | Self::Refused(refusal) => Ok(refusal),
            Self::Database(cause) => Err(cause),
        }
    }
}

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal::because(reason).into())
}
