//! PostgreSQL, through sqlx.

use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::{
    Connection as _, Either, Executor, PgConnection, PgPool, Postgres, Row as _,
    pool::PoolConnection,
    postgres::{PgArguments, PgConnectOptions, PgPoolOptions},
};

use super::limits::{POSTGRES_WRITERS, READERS, STATEMENT_TIMEOUT};
use crate::{
    error::{Error, Result},
    rows::{Answer, Bound, EngineRow, Param, Query, Row},
};

/// Short, so that callers hear soon that the server is gone.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// A connection that has been idle for longer is pinged before it is used, since the server may have
/// restarted. In a burst that would be a round trip for each transaction.
const TRUSTED_FOR: Duration = Duration::from_secs(1);

/// A node that freezes or is cut off loses its locks before the others' leases run out. The server
/// stops waiting for a lock before we stop waiting for the server, so no backend is left behind.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SELECT current_setting('transaction_read_only'), set_config('idle_in_transaction_session_timeout', '5s', true),
        set_config('lock_timeout', '25s', true)";
/// Programs that start together migrate one after the other.
const MIGRATION_LOCK: &str = "SELECT pg_advisory_xact_lock(hashtext(current_schema()))";
pub const ALLOW_PAUSES: &str = "SET LOCAL idle_in_transaction_session_timeout = '5min'";
/// Whatever limits the server or the role has. Older servers lack the last.
const NO_TIME_LIMITS: &str = "SELECT set_config(name, '0', true) FROM pg_settings
    WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')";

#[derive(Clone)]
pub(crate) struct Pools {
    writer: PgPool,
    readers: PgPool,
}

pub(crate) struct Connection {
    inner: PoolConnection<Postgres>,
    /// A statement has failed, or its caller gave up on it. PostgreSQL would answer the `COMMIT`
    /// as if all were well, and roll back.
    failure: Option<Error>,
}

impl Pools {
    pub async fn open(options: &PgConnectOptions) -> Result<Self> {
        let pool = |size| {
            PgPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(CONNECT_TIMEOUT)
                .test_before_acquire(false)
                .before_acquire(|connection, facts| {
                    Box::pin(async move {
                        if facts.idle_for > TRUSTED_FOR {
                            connection.ping().await?;
                        }
                        Ok(true)
                    })
                })
        };
        // PgBouncer refuses this start-up parameter. Since PostgreSQL 12 floats are exact without it.
        let options = options.clone().extra_float_digits(None);
        // A reader that stayed with a standby would give old rows long after the address was corrected.
        let readers = pool(READERS).after_connect(|connection, _| {
            Box::pin(async move {
                let checked = refuse_read_only(connection, "SHOW transaction_read_only").await;
                checked.map_err(|error| sqlx::Error::Configuration(error.into()))
            })
        });
        Ok(Self {
            writer: pool(POSTGRES_WRITERS).connect_with(options.clone()).await?,
            readers: readers.connect_lazy_with(options),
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
        refuse_read_only(&mut connection.inner, BEGIN).await?;
        connection.script(NO_TIME_LIMITS).await?;
        connection.migrate(MIGRATION_LOCK).await?;
        Ok(connection)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Connection {
    async fn take(pool: &PgPool) -> Result<Self> {
        Ok(Self { inner: pool.acquire().await?, failure: None })
    }

    pub async fn answer(&mut self, query: Query) -> Result<Answer> {
        let Query { text, postgres_text, params, .. } = query;
        let query = params.into_iter().fold(sqlx::query(postgres_text.unwrap_or(text)), bind);
        let earlier_failure = self.failure.replace(Error::Closed);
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
        self.failure = earlier_failure.or(outcome.as_ref().err().cloned());
        outcome
    }

    pub async fn script(&mut self, statements: &'static str) -> Result<()> {
        in_time(self.migrate(statements)).await
    }

    pub async fn commit(&mut self) -> Result<()> {
        match self.failure.take() {
            Some(error) => Err(error),
            None => self.script("COMMIT").await,
        }
    }

    /// A full disk fails it, as it fails a whole commit on SQLite.
    pub async fn roll_back(&mut self) -> Result<()> {
        self.script("ROLLBACK").await?;
        self.failure.take().filter(|error| matches!(error, Error::Full)).map_or(Ok(()), Err)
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

type Statement = sqlx::query::Query<'static, Postgres, PgArguments>;

fn bind(statement: Statement, param: Bound) -> Statement {
    macro_rules! array {
        ($variant:ident, $values:expr) => {
            statement.bind(Vec::from_iter($values.into_iter().map(|value| match value {
                Param::$variant(value) => value,
                _ => unreachable!("a type always gives the same kind of value"),
            })))
        };
    }
    match param {
        Bound::One(Param::Integer(value)) => statement.bind(value),
        Bound::One(Param::Real(value)) => statement.bind(value),
        Bound::One(Param::Text(value)) => statement.bind(value),
        Bound::One(Param::Bytes(value)) => statement.bind(value),
        Bound::Each(values, Param::Integer(_)) => array!(Integer, values),
        Bound::Each(values, Param::Real(_)) => array!(Real, values),
        Bound::Each(values, Param::Text(_)) => array!(Text, values),
        Bound::Each(values, Param::Bytes(_)) => array!(Bytes, values),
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
