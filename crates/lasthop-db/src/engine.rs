//! Where SQLite and PostgreSQL differ: how to connect, and how to take the write lock.

use std::{fs, path::Path, sync::Arc, time::Duration};

use sqlx::{
    PgPool, Postgres, Sqlite, SqlitePool,
    pool::PoolConnection,
    postgres::PgPoolOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::Mutex;

use crate::{DatabaseUrl, Error, Result};

const READERS: u32 = 4;
/// For a statement, which may be waiting for another program to finish writing.
const PATIENCE: Duration = Duration::from_secs(30);
/// Short, so that callers hear soon that the server is gone.
const TIME_TO_CONNECT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

pub(crate) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// Somewhere to run a query. Both a `Database` and a `Transaction` dereference to one.
#[derive(Clone)]
pub struct Reader(pub(crate) Route);

#[derive(Clone)]
pub(crate) enum Route {
    Pool(Pool),
    Transaction(Arc<Mutex<Connection>>),
}

pub(crate) struct Pools {
    pub writer: Pool,
    pub readers: Pool,
}

impl Pools {
    pub async fn connect(url: &DatabaseUrl) -> Result<Self> {
        match url {
            DatabaseUrl::Sqlite(file) => Self::sqlite(file).await,
            DatabaseUrl::Postgres(options) => {
                let pool = |size| {
                    PgPoolOptions::new().max_connections(size).acquire_timeout(TIME_TO_CONNECT)
                };
                Ok(Self {
                    writer: Pool::Postgres(pool(1).connect_with(*options.clone()).await?),
                    readers: Pool::Postgres(pool(READERS).connect_lazy_with(*options.clone())),
                })
            }
        }
    }

    async fn sqlite(file: &Path) -> Result<Self> {
        create_private(file).map_err(sqlx::Error::Io)?;
        let options = SqliteConnectOptions::new().filename(file).busy_timeout(PATIENCE);
        let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
        let durable = options
            .clone()
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("secure_delete", "ON");

        // Two programs that switch a new file to WAL at once get SQLITE_BUSY without any waiting.
        let mut writer = pool(1).connect_with(durable.clone()).await;
        for _ in 0..50 {
            if !writer.as_ref().is_err_and(is_busy) {
                break;
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(5..50))).await;
            writer = pool(1).connect_with(durable.clone()).await;
        }
        Ok(Self {
            writer: Pool::Sqlite(writer?),
            readers: Pool::Sqlite(
                pool(READERS).connect_lazy_with(options.pragma("query_only", "ON")),
            ),
        })
    }
}

pub(crate) fn is_busy(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == "5")
}

/// The file will hold keys, so only its owner may read it.
fn create_private(file: &Path) -> std::io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never open an existing file here: closing it would drop SQLite's locks in this process.
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

impl Pool {
    pub async fn acquire(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Connection {
    /// Both engines have one writer at a time, so what a transaction reads stays true until it ends.
    pub async fn begin(&mut self) -> Result<()> {
        self.script(match self {
            Self::Sqlite(_) => "BEGIN IMMEDIATE",
            // A node that freezes or is cut off loses the lock before the others' leases run out.
            Self::Postgres(_) => {
                "BEGIN ISOLATION LEVEL READ COMMITTED;
                 SET LOCAL idle_in_transaction_session_timeout = '5s';
                 SELECT pg_advisory_xact_lock(hashtext(current_schema()))"
            }
        })
        .await
    }

    pub async fn script(&mut self, statements: &'static str) -> Result<()> {
        match self {
            Self::Sqlite(_) => self.long_script(statements).await,
            Self::Postgres(_) => in_time(self.long_script(statements)).await,
        }
    }

    pub async fn long_script(&mut self, statements: &'static str) -> Result<()> {
        let script = sqlx::raw_sql(statements);
        Ok(match self {
            Self::Sqlite(connection) => script.execute(&mut **connection).await.map(|_| ()),
            Self::Postgres(connection) => script.execute(&mut **connection).await.map(|_| ()),
        }?)
    }

    /// Closing also rolls back whatever a failure left open.
    pub fn discard(&mut self) {
        match self {
            Self::Sqlite(connection) => connection.close_on_drop(),
            Self::Postgres(connection) => connection.close_on_drop(),
        }
    }
}

/// A server can vanish without closing the connection.
pub(crate) async fn in_time<T>(statement: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, statement).await.unwrap_or(Err(Error::Unreachable))
}
