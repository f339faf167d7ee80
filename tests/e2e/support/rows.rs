//! Looks into a service's database, and sets up what would take too long through its API.

use lasthop_db::{Database, sql};

use super::eventually;

pub async fn execute(database: &Database, statements: &[&'static str]) {
    let transaction = database.write().await.unwrap();
    for statement in statements {
        sql(statement).execute(&transaction).await.unwrap();
    }
    transaction.commit().await.unwrap();
}

pub async fn count(database: &Database, query: &'static str) -> i64 {
    sql(query).one(database).await.unwrap()
}

pub async fn until_count(database: &Database, query: &'static str, wanted: i64) {
    eventually(query, async || (count(database, query).await == wanted).then_some(())).await;
}
