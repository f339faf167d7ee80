//! The `oauth_clients` table.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Sweep, Transaction, sql, sweep};

pub const EXPIRED: Sweep = sweep!("oauth_clients", "id", "expires_at");

#[derive(FromRow)]
pub struct Client {
    pub id: String,
    /// In its own words. It may be empty.
    pub name: String,
    #[row(json)]
    pub redirect_uris: Vec<String>,
    pub secret_hash: Option<String>,
}

pub async fn insert(transaction: &Transaction, client: &Client, until: Timestamp) -> Result<()> {
    sql("INSERT INTO oauth_clients (id, name, redirect_uris, secret_hash, expires_at) VALUES ($1, $2, $3, $4, $5)")
        .bind(&client.id)
        .bind(&client.name)
        .bind_json(&client.redirect_uris)
        .bind(&client.secret_hash)
        .bind(until)
        .execute(transaction)
        .await
}

pub async fn find(reader: &Reader, id: &str) -> Result<Option<Client>> {
    sql("SELECT * FROM oauth_clients WHERE id = $1").keyed().bind(id).optional(reader).await
}

pub async fn keep(transaction: &Transaction, id: &str, until: Timestamp) -> Result<()> {
    let update = sql("UPDATE oauth_clients SET expires_at = $2 WHERE id = $1 AND expires_at < $2");
    update.bind(id).bind(until).execute(transaction).await
}
