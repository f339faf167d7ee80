//! PostgreSQL, through sqlx.

use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::{
    Either, Executor, PgPool, Postgres,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::{
    Error, PATIENCE, READERS, Result, Row,
    columns::{EngineRow, Param},
    engine::Answer,
    query::Query,
};

/// Short, so that callers hear soon that the server is gone.
const TIME_TO_CONNECT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Pools {
    writer: PgPool,
    readers: PgPool,
}

pub(crate) struct Connection(PoolConnection<Postgres>);

impl Pools {
    pub async fn open(options: &PgConnectOptions) -> Result<Self> {
        let pool =
            |size| PgPoolOptions::new().max_connections(size).acquire_timeout(TIME_TO_CONNECT);
        Ok(Self {
            writer: pool(1).connect_with(options.clone()).await?,
            readers: pool(READERS).connect_lazy_with(options.clone()),
        })
    }

    pub async fn read(&self, query: Query) -> Result<Answer> {
        Connection(self.readers.acquire().await?).answer(query).await
    }

    pub async fn begin(&self) -> Result<Connection> {
        let mut connection = Connection(self.writer.acquire().await?);
        // A node that freezes or is cut off loses the lock before the others' leases run out.
        let begin = "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL idle_in_transaction_session_timeout = '5s';
             SELECT pg_advisory_xact_lock(hashtext(current_schema()))";
        connection.script(begin).await.inspect_err(|_| connection.discard())?;
        Ok(connection)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Connection {
    pub async fn answer(&mut self, Query { text, params, .. }: Query) -> Result<Answer> {
        let query = params.into_iter().fold(sqlx::query(text), |query, param| match param {
            Param::Integer(value) => query.bind(value),
            Param::Real(value) => query.bind(value),
            Param::Text(value) => query.bind(value),
            Param::Bytes(value) => query.bind(value),
        });
        let outcome = in_time(async {
            let mut answer = Answer { rows: Vec::new(), changed: 0 };
            let mut parts = self.0.fetch_many(query);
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
        outcome
    }

    pub async fn script(&mut self, statements: &'static str) -> Result<()> {
        in_time(self.migrate(statements)).await
    }

    /// With no time limit.
    pub async fn migrate(&mut self, script: &'static str) -> Result<()> {
        sqlx::raw_sql(script).execute(&mut *self.0).await?;
        Ok(())
    }

    pub fn discard(&mut self) {
        self.0.close_on_drop();
    }
}

/// A server can vanish without closing the connection.
async fn in_time<T>(statement: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, statement).await.unwrap_or(Err(Error::Unreachable))
}
