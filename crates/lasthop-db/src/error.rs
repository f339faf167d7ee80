use std::{io, sync::Arc};

/// PostgreSQL's SQLSTATEs.
const DEADLOCK: &str = "40P01";
const LOCK_TIMEOUT: &str = "55P03";
const DISK_FULL: &str = "53100";

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Cloneable, because one failed commit is reported to everyone who shared it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Engine(Arc<dyn std::error::Error + Send + Sync>),
    #[error("column `{column}` holds a value that cannot be read: {reason}")]
    Unreadable { column: String, reason: String },
    #[error("a row that should exist is not there")]
    NoRow,
    #[error(
        "the database has schema version {found}, and this program knows only up to {known}: use a newer release"
    )]
    TooNew { found: usize, known: usize },
    #[error(
        "migration {version} of this program is not the one that the database has had: use the build that migrated it, or restore a backup from before"
    )]
    MigrationChanged { version: usize },
    #[error("migration {version} failed, and the database is as it was: {cause}")]
    MigrationFailed { version: i64, cause: Box<Error> },
    #[error("rows of `{table}` would refer to rows that are not there")]
    Orphans { table: String },
    #[error(
        "the database's files were deleted or replaced while in use: move them back, or restore a backup and restart"
    )]
    Displaced,
    #[error("the database's file was cut short while in use: restore a backup and restart")]
    Shrunken,
    #[error("the database takes no writes: it is a standby, or set to read-only")]
    ReadOnly,
    #[error("the database's disk is full")]
    Full,
    #[error(
        "no verified TLS connection to the database ({0}): name its authority with `sslrootcert=FILE` in the URL, or choose another `sslmode` there"
    )]
    Tls(String),
    #[error("two transactions waited for each other, and this one was undone: try again")]
    Deadlock,
    #[error("another transaction has held a row for too long: try again")]
    Held,
    #[error("it panicked")]
    Panicked,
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
            sqlx::Error::Tls(cause) => Self::Tls(cause.to_string()),
            // This is how rustls refuses a certificate.
            sqlx::Error::Io(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                Self::Tls(cause.to_string())
            }
            sqlx::Error::Database(cause) if cause.code().as_deref() == Some(DISK_FULL) => {
                Self::Full
            }
            sqlx::Error::Database(cause) if cause.code().as_deref() == Some(DEADLOCK) => {
                Self::Deadlock
            }
            sqlx::Error::Database(cause) if cause.code().as_deref() == Some(LOCK_TIMEOUT) => {
                Self::Held
            }
            error => Self::Engine(Arc::new(error)),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Engine(Arc::new(error))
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
