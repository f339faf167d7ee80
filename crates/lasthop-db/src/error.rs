use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Cloneable, because one failed commit is reported to everyone who shared it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Engine(Arc<dyn std::error::Error + Send + Sync>),
    #[error("column `{column}` holds a value that cannot be read: {reason}")]
    Unreadable { column: &'static str, reason: String },
    #[error("a row that should exist is not there")]
    NoRow,
    #[error(
        "the database has schema version {found}, and this program knows only up to {known}: use a newer release"
    )]
    TooNew { found: usize, known: usize },
    #[error("the database is locked by another program")]
    Busy,
    #[error("the database cannot be reached, or does not answer")]
    Unreachable,
    #[error("the database is closed")]
    Closed,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::Unreachable,
            error => Self::Engine(Arc::new(error)),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DatabaseBusy) => Self::Busy,
            _ => Self::Engine(Arc::new(error)),
        }
    }
}
