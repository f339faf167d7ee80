//! An empty database for the simulation.
#![cfg(test)]

use lasthop_db::{Database, Result, sql};
use lasthop_serve::tokens::random_id;

/// Makes a schema on a PostgreSQL server, and gives its URL.
pub async fn create_on(server: &str) -> Result<String> {
    let database = Database::attach(&server.to_owned().try_into().expect("a URL")).await?;
    let (schema, transaction) = (random_id("simulation"), database.write().await?);
    sql(format!("CREATE SCHEMA {schema}").leak()).execute(&transaction).await?;
    transaction.commit().await?;
    Ok(format!("{server}?options[search_path]={schema}"))
}
