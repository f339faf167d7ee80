use std::{ops::Deref, time::Instant};

use tokio::sync::watch;

use crate::{
    DatabaseUrl, Migration, Queue, Reader, Result, Transaction,
    engine::{Engine, Route},
    migrations,
    pulse::Pulses,
    writer::Writer,
};

/// A migrated database. Reads go to a pool, and writes take turns on one connection.
pub struct Database {
    engine: Engine,
    reader: Reader,
    writer: Writer,
    pub(crate) pulses: Pulses,
}

impl Database {
    pub async fn open(url: &DatabaseUrl, migrations: &[Migration]) -> Result<Self> {
        let engine = Engine::connect(url).await?;
        let database = Self {
            reader: Reader(Route::Pool(engine.clone())),
            writer: Writer::spawn(engine.clone()),
            pulses: Pulses::default(),
            engine,
        };
        migrations::apply(&database, url, migrations).await?;
        Ok(database)
    }

    /// Waits for a turn to write. Everyone else waits until it is committed or dropped, so do no
    /// network I/O while you hold it, and never ask for a second one.
    pub async fn write(&self) -> Result<Transaction> {
        self.writer.turn().await
    }

    /// Changes after each commit in this process that put a job on `queue`.
    pub(crate) fn new_jobs(&self, queue: Queue) -> watch::Receiver<()> {
        self.writer.new_jobs(queue)
    }

    /// The queue of a worker in this process that has stopped getting on.
    pub fn stuck_worker(&self) -> Option<Queue> {
        self.pulses.stuck(Instant::now())
    }

    /// Makes sure that what was deleted is in SQLite's files no more. PostgreSQL's vacuum sees to
    /// that in its own time.
    pub async fn scrub(&self) -> Result<()> {
        match &self.engine {
            Engine::Sqlite(connections) => connections.scrub().await,
            Engine::Postgres(_) => Ok(()),
        }
    }

    pub async fn close(&self) {
        self.engine.close().await;
    }
}

impl Deref for Database {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}
