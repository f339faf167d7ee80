//! What a migration may do, and what the runner refuses.

use super::*;

const FAMILY: Migration = Migration {
    sqlite: "CREATE TABLE parents (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT);
        CREATE TABLE children (parent INTEGER REFERENCES parents ON DELETE CASCADE);
        INSERT INTO parents (name) VALUES ('kept'), ('gone'); INSERT INTO children VALUES (1);
        DELETE FROM parents WHERE id = 2",
    postgres:
        "CREATE TABLE parents (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name TEXT);
        CREATE TABLE children (parent BIGINT REFERENCES parents ON DELETE CASCADE);
        INSERT INTO parents (name) VALUES ('kept'), ('gone'); INSERT INTO children VALUES (1);
        DELETE FROM parents WHERE id = 2",
};

const REBUILD: Migration = Migration {
    sqlite: "CREATE TABLE rebuilt (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL);
        INSERT INTO rebuilt SELECT * FROM parents;
        DROP TABLE parents;
        ALTER TABLE rebuilt RENAME TO parents",
    postgres: "ALTER TABLE parents ALTER name SET NOT NULL",
};

async fn numbers(reader: &lasthop_db::Reader, query: &'static str) -> Vec<i64> {
    sql(query).all(reader).await.unwrap()
}

async fn refusal(place: &Place, migrations: &[Migration]) -> String {
    Database::open(&place.url, migrations).await.err().expect("it was opened").to_string()
}

#[tokio::test]
async fn rebuilding_a_table_keeps_its_children_its_used_ids_and_its_cascades() {
    let place = place().await;
    Database::open(&place.url, &[FAMILY]).await.unwrap().close().await;

    let database = Database::open(&place.url, &[FAMILY, REBUILD]).await.unwrap();

    assert_eq!(numbers(&database, "SELECT parent AS n FROM children").await, [1]);
    let transaction = database.write().await.unwrap();
    let added = "INSERT INTO parents (name) VALUES ('new') RETURNING id AS n";
    assert_eq!(numbers(&transaction, added).await, [3]);
    sql("DELETE FROM parents").run(&transaction).await.unwrap();
    assert_eq!(numbers(&transaction, "SELECT parent AS n FROM children").await, [0; 0]);
}

#[tokio::test]
async fn a_migration_that_leaves_an_orphan_changes_nothing() {
    let place = place().await;
    Database::open(&place.url, &[FAMILY]).await.unwrap().close().await;

    let orphan = migration("INSERT INTO children VALUES (7)");
    assert!(refusal(&place, &[FAMILY, REBUILD, orphan]).await.contains("children"));

    let database = Database::open(&place.url, &[FAMILY]).await.unwrap();
    assert_eq!(numbers(&database, "SELECT parent AS n FROM children").await, [1]);
}

#[tokio::test]
async fn an_orphan_from_before_does_not_stop_an_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("test.db");
    let url = DatabaseUrl::Sqlite(file.clone());
    Database::open(&url, &[FAMILY]).await.unwrap().close().await;
    let by_hand = "PRAGMA foreign_keys = OFF; INSERT INTO children VALUES (7)";
    rusqlite::Connection::open(file).unwrap().execute_batch(by_hand).unwrap();

    let database = Database::open(&url, &[FAMILY, REBUILD]).await.unwrap();

    assert_eq!(numbers(&database, "SELECT parent AS n FROM children").await, [1, 7]);
}

#[tokio::test]
async fn a_changed_migration_is_refused_but_other_line_ends_are_no_change() {
    let place = place().await;
    let [original, with_crlf, changed] = [
        "CREATE TABLE a\n(n BIGINT)\n",
        "CREATE TABLE a\r\n(n BIGINT)\r\n",
        "CREATE TABLE b\n(n BIGINT)\n",
    ]
    .map(|script| [migration(script)]);
    Database::open(&place.url, &original).await.unwrap().close().await;

    Database::open(&place.url, &with_crlf).await.unwrap().close().await;

    assert!(refusal(&place, &changed).await.contains("migration 1 "));
}

#[tokio::test]
async fn a_database_without_checksums_gets_them_when_it_is_opened() {
    let (database, place) = fresh().await;
    let as_released = sql("DROP TABLE IF EXISTS migration_checksums");
    committed(&database, async |transaction| as_released.run(transaction).await).await;

    assert_eq!(count(&open(&place, 1).await.unwrap()).await, 0);

    assert!(refusal(&place, &[migration("SELECT 1")]).await.contains("migration 1 "));
}

#[tokio::test]
async fn the_servers_limit_for_a_statement_does_not_end_a_migration() {
    let mut place = place().await;
    if let DatabaseUrl::Postgres(options) = &mut place.url {
        **options = options.clone().options([("statement_timeout", "500ms")]);
    }
    let slow = Migration { sqlite: "SELECT 1", postgres: "SELECT pg_sleep(0.6)" };

    let database = Database::open(&place.url, &[slow]).await.unwrap();

    assert_eq!(numbers(&database, "SELECT version AS n FROM migrations").await, [1]);
}
