//! Sends each statement to SQLite or to PostgreSQL.

mod failures;
mod limits;
mod postgres;
mod sqlite;
mod url;

use std::sync::Arc;

pub(crate) use failures::LastFailure;
pub(crate) use limits::POSTGRES_WRITERS;
pub(crate) use sqlite::{Connections, open_file, suffixed};
use tokio::sync::Mutex;
pub use url::DatabaseUrl;

use crate::{
    error::Result,
    rows::{Answer, Query},
};

#[derive(Clone)]
pub(crate) enum Engine {
    Sqlite(Arc<sqlite::Connections>),
    Postgres(postgres::Pools),
}

/// A connection that writes, for the length of a commit.
pub(crate) enum Writing {
    Sqlite(sqlite::Writing),
    Postgres(postgres::Connection),
}

/// Somewhere to run a query. Both a `Database` and a `Transaction` dereference to one.
#[derive(Clone)]
pub struct Reader(pub(crate) Route);

#[derive(Clone)]
pub(crate) enum Route {
    Pool(Engine),
    Transaction(Arc<Mutex<Writing>>, LastFailure),
}

impl Engine {
    pub async fn connect(url: &DatabaseUrl) -> Result<Self> {
        Ok(match url {
            DatabaseUrl::Sqlite(file) => Self::Sqlite(sqlite::Connections::open(file).await?),
            DatabaseUrl::Postgres(options) => Self::Postgres(postgres::Pools::open(options).await?),
        })
    }

    pub async fn begin(&self) -> Result<Writing> {
        Ok(match self {
            Self::Sqlite(connections) => Writing::Sqlite(connections.begin().await?),
            Self::Postgres(pools) => Writing::Postgres(pools.begin().await?),
        })
    }

    /// It waits for the lock for as long as it takes. Discard the connection afterwards.
    pub async fn begin_migration(&self) -> Result<Writing> {
        Ok(match self {
            Self::Sqlite(connections) => Writing::Sqlite(connections.begin_migration().await?),
            Self::Postgres(pools) => Writing::Postgres(pools.begin_migration().await?),
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(connections) => connections.close().await,
            Self::Postgres(pools) => pools.close().await,
        }
    }
}

impl Reader {
    /// PostgreSQL's futures are large, so they are boxed here and not held by every caller.
    pub(crate) async fn answer(&self, query: Query) -> Result<Answer> {
        // SQLite would read a forgotten value as NULL, and say nothing.
        debug_assert!(
            !query.text.contains(&format!("${}", query.params.len() + 1)),
            "a value is missing for: {}",
            query.text
        );
        if query.batch_size() == Some(0) {
            return Ok(Answer::default());
        }
        match &self.0 {
            Route::Pool(Engine::Sqlite(connections)) => connections.read(query).await,
            Route::Pool(Engine::Postgres(pools)) => Box::pin(pools.read(query)).await,
            Route::Transaction(writing, last_failure) => match &mut *writing.lock().await {
                Writing::Sqlite(writing) => writing.connection()?.answer(&query),
                Writing::Postgres(connection) => Box::pin(connection.answer(query)).await,
            }
            .inspect_err(|error| last_failure.note(error)),
        }
    }
}

impl Writing {
    pub async fn allow_pauses(&mut self) -> Result<()> {
        match self {
            Self::Sqlite(_) => Ok(()),
            Self::Postgres(connection) => connection.script(postgres::ALLOW_PAUSES).await,
        }
    }

    /// Short statements with no values, separated by `;`.
    pub async fn script(&mut self, statements: &'static str) -> Result<()> {
        match self {
            Self::Sqlite(writing) => writing.connection()?.script(statements),
            Self::Postgres(connection) => connection.script(statements).await,
        }
    }

    pub async fn migrate(&mut self, script: &'static str) -> Result<()> {
        match self {
            Self::Sqlite(writing) => writing.connection()?.migrate(script),
            Self::Postgres(connection) => connection.migrate(script).await,
        }
    }

    pub async fn commit(&mut self) -> Result<()> {
        match self {
            Self::Sqlite(writing) => writing.commit().await,
            Self::Postgres(connection) => connection.commit().await,
        }
    }

    pub async fn roll_back(&mut self) -> Result<()> {
        match self {
            Self::Sqlite(writing) => writing.connection()?.script("ROLLBACK"),
            Self::Postgres(connection) => connection.roll_back().await,
        }
    }

    /// Closing also rolls back whatever a failure left open.
    pub fn discard(&mut self) {
        match self {
            Self::Sqlite(writing) => writing.discard(),
            Self::Postgres(connection) => connection.discard(),
        }
    }
}
