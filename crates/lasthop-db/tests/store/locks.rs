//! Transactions that run at once. On SQLite none do, so there the same steps only take turns.

use lasthop_db::row_lock;

use super::*;

const NAME: Lock = Lock::named(1, "name");
const ACCOUNT: Lock = row_lock!(2, "accounts", "id");
const ACCOUNTS: Migration = migration(
    "CREATE TABLE accounts (id TEXT PRIMARY KEY, n BIGINT);
     INSERT INTO accounts VALUES ('a', 0), ('B', 0), ('c', 0)",
);

async fn accounts(place: &Place) -> Arc<Database> {
    Arc::new(Database::open(&place.url, &[ACCOUNTS]).await.unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn transactions_that_name_the_same_rows_in_any_order_lose_no_update() {
    let place = place().await;
    let (nodes, mut writers) = ([accounts(&place).await, accounts(&place).await], JoinSet::new());

    for (number, ids) in [["a", "B"], ["c", "B"], ["c", "a"]].repeat(20).into_iter().enumerate() {
        let database = nodes[number % 2].clone();
        writers.spawn(async move {
            let transaction = database.write().await?;
            ACCOUNT.take(&transaction, ids).await?;
            for id in ids {
                let read = sql("SELECT n FROM accounts WHERE id = $1").bind(id);
                let next = read.one::<i64>(&transaction).await? + 1;
                let write = sql("UPDATE accounts SET n = $1 WHERE id = $2").bind(next).bind(id);
                write.execute(&transaction).await?;
            }
            transaction.commit().await
        });
    }

    writers.join_all().await.into_iter().for_each(Result::unwrap);
    assert_eq!(sql("SELECT n FROM accounts").all::<i64>(&nodes[0]).await.unwrap(), [40; 3]);
}

#[tokio::test]
async fn a_transaction_that_stalls_keeps_only_its_own_keys_from_others() {
    let place = place().await;
    let database = accounts(&place).await;
    for lock in [NAME, ACCOUNT] {
        let stalled = database.write().await.unwrap();
        lock.take(&stalled, ["a"]).await.unwrap();
        let stalled = matches!(place.url, DatabaseUrl::Postgres(_)).then_some(stalled);

        let other = database.write().await.unwrap();
        lock.take_free(&other, ["a", "c"]).await.unwrap();

        assert_eq!(["a", "c"].map(|key| lock.is_held(&other, key)), [stalled.is_none(), true]);
        other.commit().await.unwrap();
    }
}

#[cfg(debug_assertions)]
#[tokio::test]
#[should_panic(expected = "`name` is locked out of order")]
async fn a_debug_build_refuses_locks_out_of_order_on_either_engine() {
    let place = place().await;
    let database = accounts(&place).await;
    let transaction = database.write().await.unwrap();
    ACCOUNT.take(&transaction, ["a"]).await.unwrap();

    NAME.take(&transaction, ["a"]).await.unwrap();
}

#[tokio::test]
async fn a_commit_after_a_failed_statement_never_succeeds_without_its_changes() {
    let (database, _place) = fresh().await;
    let transaction = read_then_write(&database).await;
    sql("SELECT missing FROM counter").exists(&transaction).await.unwrap_err();

    let is_committed = transaction.commit().await.is_ok();

    assert_eq!(count(&database).await, i64::from(is_committed));
}
