//! PostgreSQL, through sqlx.

use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::{
    Either, Executor, PgConnection, PgPool, Postgres, Row as _,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::limits::{READERS, STATEMENT_TIMEOUT};
use crate::{
    error::{Error, Result},
    rows::{Answer, EngineRow, Param, Query, Row},
};

/// Short, so that callers hear soon that the server is gone.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// A node that freezes or is cut off loses the lock before the others' leases run out.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '5s';
    SELECT current_setting('transaction_read_only'), pg_advisory_xact_lock(hashtext(current_schema()))";
pub const ALLOW_PAUSES: &str = "SET LOCAL idle_in_transaction_session_timeout = '5min'";
/// Whatever limits the server or the role has. Older servers lack the last.
const NO_TIME_LIMITS: &str = "SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')";

#[derive(Clone)]
pub(crate) struct Pools {
    writer: PgPool,
    readers: PgPool,
}

pub(crate) struct Connection {
    inner: PoolConnection<Postgres>,
    /// A statement found the disk full. That fails the whole commit, as it does on SQLite.
    is_full: bool,
}

impl Pools {
    pub async fn open(options: &PgConnectOptions) -> Result<Self> {
        let pool =
            |size| PgPoolOptions::new().max_connections(size).acquire_timeout(CONNECT_TIMEOUT);
        // A reader that stayed with a standby would give old rows long after the address was corrected.
        let readers = pool(READERS).after_connect(|connection, _| {
            Box::pin(async move {
                let checked = refuse_read_only(connection, "SHOW transaction_read_only").await;
                checked.map_err(|error| sqlx::Error::Configuration(error.into()))
            })
        });
        Ok(Self {
            writer: pool(1).connect_with(options.clone()).await?,
            readers: readers.connect_lazy_with(options.clone()),
        })
    }

    pub async fn read(&self, query: Query) -> Result<Answer> {
        Connection::take(&self.readers).await?.answer(query).await
    }

    /// A connection that cannot write is closed, so the next one goes to where the address leads then.
    pub async fn begin(&self) -> Result<Connection> {
        let mut connection = Connection::take(&self.writer).await?;
        let begun = in_time(refuse_read_only(&mut connection.inner, BEGIN)).await;
        begun.inspect_err(|_| connection.discard())?;
        Ok(connection)
    }

    pub async fn begin_migration(&self) -> Result<Connection> {
        let mut connection = Connection::take(&self.writer).await?;
        connection.discard();
        connection.script(NO_TIME_LIMITS).await?;
        refuse_read_only(&mut connection.inner, BEGIN).await?;
        Ok(connection)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Connection {
    async fn take(pool: &PgPool) -> Result<Self> {
        Ok(Self { inner: pool.acquire().await?, is_full: false })
    }

    pub async fn answer(&mut self, Query { text, params, .. }: Query) -> Result<Answer> {
        let query = params.into_iter().fold(sqlx::query(text), |query, param| match param {
            Param::Integer(value) => query.bind(value),
            Param::Real(value) => query.bind(value),
            Param::Text(value) => query.bind(value),
            Param::Bytes(value) => query.bind(value),
        });
        let outcome = in_time(async {
            let mut answer = Answer { rows: Vec::new(), changed: 0 };
            let mut parts = self.inner.fetch_many(query);
            while let Some(part) = parts.try_next().await? {
                match part {
                    Either::Left(done) => answer.changed += done.rows_affected(),
                    Either::Right(row) => answer.rows.push(Row(EngineRow::Postgres(row))),
                }
            }
            Ok(answer)
        })
        .await;
        if matches!(outcome, Err(Error::Unreachable)) {
            self.discard();
        }
        self.is_full |= matches!(outcome, Err(Error::Full));
        outcome
    }

    pub async fn script(&mut self, statements: &'static str) -> Result<()> {
        if self.is_full {
            return Err(Error::Full);
        }
        in_time(self.migrate(statements)).await
    }

    /// With no time limit.
    pub async fn migrate(&mut self, script: &'static str) -> Result<()> {
        sqlx::raw_sql(script).execute(&mut *self.inner).await?;
        Ok(())
    }

    pub fn discard(&mut self) {
        self.inner.close_on_drop();
    }
}

/// Runs statements whose one row begins with the setting `transaction_read_only`.
async fn refuse_read_only(connection: &mut PgConnection, statements: &'static str) -> Result<()> {
    let rows = connection.fetch_all(sqlx::raw_sql(statements)).await?;
    match rows.first().ok_or(Error::NoRow)?.try_get::<&str, _>(0)? {
        "off" => Ok(()),
        _ => Err(Error::ReadOnly),
    }
}

/// A server can vanish without closing the connection.
async fn in_time<T>(statement: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(STATEMENT_TIMEOUT, statement).await.unwrap_or(Err(Error::Unreachable))
}
