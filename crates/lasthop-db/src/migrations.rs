use crate::{Database, DatabaseUrl, Error, Result, engine::Route, sql};

/// One step of a schema. Its version is its place in the list, from 1.
pub struct Migration {
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

/// The files with these names in the calling crate's `migrations` folder, in order.
#[macro_export]
macro_rules! migrations {
    ($($name:literal),+ $(,)?) => {
        &[$($crate::Migration {
            sqlite: include_str!(concat!("../migrations/sqlite/", $name, ".sql")),
            postgres: include_str!(concat!("../migrations/postgres/", $name, ".sql")),
        }),+]
    };
}

/// Runs under the write lock, so that programs which start together migrate once between them.
pub(crate) async fn apply(
    database: &Database,
    url: &DatabaseUrl,
    migrations: &[Migration],
) -> Result<()> {
    let transaction = database.write().await?;
    let Route::Transaction(connection) = &transaction.0 else {
        unreachable!("a transaction holds a connection")
    };
    sql("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
        .run(&transaction)
        .await?;
    let found = sql("SELECT version FROM migrations").all(&transaction, |_| Ok(())).await?.len();
    if found > migrations.len() {
        return Err(Error::TooNew { found, known: migrations.len() });
    }

    for (version, migration) in (1_i64..).zip(migrations).skip(found) {
        let script = match url {
            DatabaseUrl::Sqlite(_) => migration.sqlite,
            DatabaseUrl::Postgres(_) => migration.postgres,
        };
        connection.lock().await.migrate(script).await?;
        sql("INSERT INTO migrations (version) VALUES ($1)").bind(version).run(&transaction).await?;
    }
    transaction.commit().await
}
