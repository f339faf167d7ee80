//! Brings a database's schema up to date, in one transaction.

use std::{pin::pin, sync::Arc, time::Duration};

use aws_lc_rs::digest;
use tokio::sync::Mutex;

use crate::{
    engines::{Engine, LastFailure, Reader, Route, Writing},
    error::{Error, Result},
    rows::sql,
};

/// What this crate keeps in each database. `upkeep` has the latest time, probes, owed scrubs and
/// the version of the queue's tables.
const OWN_TABLES: &str = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS migration_checksums (version BIGINT PRIMARY KEY, checksum TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS upkeep (name TEXT PRIMARY KEY, value BIGINT NOT NULL, ballast TEXT)";
/// Each applied migration's checksum. The first release stored none.
pub(crate) const APPLIED: &str = "SELECT checksum FROM migrations LEFT JOIN migration_checksums USING (version) ORDER BY version";
const SILENT_WAIT: Duration = Duration::from_secs(5);

/// One step of a schema. Its version is its place in the list, from 1.
///
/// On SQLite it runs with foreign keys off, so that it can make a table anew. No `ON DELETE` acts
/// there, and it is refused if it leaves a row without its parent.
pub struct Migration {
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

/// The files with this name in the calling crate's `migrations` folder.
#[macro_export]
macro_rules! migration {
    ($name:literal) => {
        $crate::Migration {
            sqlite: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/migrations/sqlite/",
                $name,
                ".sql"
            )),
            postgres: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/migrations/postgres/",
                $name,
                ".sql"
            )),
        }
    };
}

/// The queue's own schema, which is the same in both services. It is applied after the service's.
const QUEUE: &[Migration] = &[migration!("0001_jobs")];

pub(crate) async fn migrate(engine: &Engine, migrations: &[Migration]) -> Result<()> {
    let (scripts, queue_scripts) = (scripts_for(engine, migrations), scripts_for(engine, QUEUE));
    let reader = Reader(Route::Pool(engine.clone()));
    // Nearly always there is nothing to do, and that takes no lock to see.
    if let Ok(applied) = applied(&reader).await {
        verify(&applied, &scripts)?;
        if applied.iter().flatten().count() == scripts.len()
            && queue_version(&reader).await? == queue_scripts.len()
        {
            return Ok(());
        }
    }
    let writing = Arc::new(Mutex::new(wait_for_the_lock(engine).await?));
    let outcome = apply_missing(&writing, &scripts, &queue_scripts).await;
    writing.lock().await.discard();
    outcome
}

fn scripts_for(engine: &Engine, migrations: &[Migration]) -> Vec<&'static str> {
    Vec::from_iter(migrations.iter().map(|migration| match engine {
        Engine::Sqlite(_) => migration.sqlite,
        Engine::Postgres(_) => migration.postgres,
    }))
}

/// How many of the queue's migrations the database has had.
async fn queue_version(reader: &Reader) -> Result<usize> {
    let stored = sql("SELECT value FROM upkeep WHERE name = 'queue_version'");
    match stored.optional::<u32>(reader).await?.unwrap_or(0) as usize {
        found if found > QUEUE.len() => Err(Error::TooNew { found, known: QUEUE.len() }),
        found => Ok(found),
    }
}

/// Refuses a database that these scripts have not made.
pub(crate) fn verify(applied: &[Option<String>], scripts: &[&str]) -> Result<()> {
    if applied.len() > scripts.len() {
        return Err(Error::TooNew { found: applied.len(), known: scripts.len() });
    }
    let is_changed = |(stored, script): (&Option<String>, &&str)| {
        stored.as_ref().is_some_and(|stored| *stored != checksum(script))
    };
    match applied.iter().zip(scripts).position(is_changed) {
        Some(place) => Err(Error::MigrationChanged { version: place + 1 }),
        None => Ok(()),
    }
}

async fn applied(reader: &Reader) -> Result<Vec<Option<String>>> {
    sql(APPLIED).all(reader).await
}

/// With no time limit: a program that started with us may be in a long migration.
async fn wait_for_the_lock(engine: &Engine) -> Result<Writing> {
    let mut beginning = pin!(engine.begin_migration());
    if let Ok(begun) = tokio::time::timeout(SILENT_WAIT, &mut beginning).await {
        return begun;
    }
    tracing::warn!("waiting to migrate the database, which another program has locked");
    beginning.await
}

async fn apply_missing(
    writing: &Arc<Mutex<Writing>>,
    scripts: &[&'static str],
    queue_scripts: &[&'static str],
) -> Result<()> {
    let transaction = Reader(Route::Transaction(writing.clone(), LastFailure::default()));
    writing.lock().await.script(OWN_TABLES).await?;
    let applied = applied(&transaction).await?;
    verify(&applied, scripts)?;

    for (version, &script) in (1_i64..).zip(scripts) {
        if version > applied.len() as i64 {
            let migrated = writing.lock().await.migrate(script).await;
            migrated.map_err(|cause| Error::MigrationFailed { version, cause: Box::new(cause) })?;
            let done = sql("INSERT INTO migrations (version) VALUES ($1)");
            transaction.answer(done.bind(version)).await?;
        }
        let note = sql("INSERT INTO migration_checksums (version, checksum) VALUES ($1, $2)
             ON CONFLICT (version) DO UPDATE SET checksum = $2");
        transaction.answer(note.bind(version).bind(checksum(script))).await?;
    }
    for &script in &queue_scripts[queue_version(&transaction).await?..] {
        writing.lock().await.migrate(script).await?;
    }
    let note = sql("INSERT INTO upkeep (name, value) VALUES ('queue_version', $1)
         ON CONFLICT (name) DO UPDATE SET value = $1");
    transaction.answer(note.bind(queue_scripts.len() as i64)).await?;
    writing.lock().await.commit().await
}

/// The same for a checkout with CRLF line ends.
fn checksum(script: &str) -> String {
    hex::encode(digest::digest(&digest::SHA256, script.replace("\r\n", "\n").as_bytes()))
}
