//! The `connections` table.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Sweep, Transaction, sql, sweep};
use serde::Serialize;

pub const EXPIRED: Sweep = sweep!("connections", "id", "expires_at");

/// One person's yes to one assistant.
#[derive(Serialize, FromRow)]
pub struct Connection {
    pub id: String,
    #[serde(skip)]
    pub subject: String,
    pub client_id: String,
    pub client_name: String,
    #[serde(skip)]
    pub(crate) generation: i64,
    pub created_at: Timestamp,
    /// An assistant that is in use renews it each hour.
    pub renewed_at: Timestamp,
    pub expires_at: Timestamp,
}

pub async fn insert(transaction: &Transaction, new: &Connection) -> Result<()> {
    sql("INSERT INTO connections (id, subject, client_id, client_name, generation, created_at, renewed_at, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
        .bind(&new.id)
        .bind(&new.subject)
        .bind(&new.client_id)
        .bind(&new.client_name)
        .bind(new.generation)
        .bind(new.created_at)
        .bind(new.renewed_at)
        .bind(new.expires_at)
        .execute(transaction)
        .await
}

/// Leaves the subject the `most` that were renewed last.
pub async fn end_surplus(transaction: &Transaction, subject: &str, most: u32) -> Result<()> {
    sql("DELETE FROM connections WHERE subject = $1 AND id NOT IN (
             SELECT id FROM connections WHERE subject = $1 ORDER BY renewed_at DESC LIMIT $2)")
    .bind(subject)
    .bind(most)
    .execute(transaction)
    .await
}

pub async fn find(reader: &Reader, id: &str) -> Result<Option<Connection>> {
    sql("SELECT * FROM connections WHERE id = $1").keyed().bind(id).optional(reader).await
}

/// Gives the connection, unless it has ended or has had `generation` already. After a restore it
/// may be several behind.
pub async fn advance(
    transaction: &Transaction,
    id: &str,
    generation: i64,
    now: Timestamp,
    until: Timestamp,
) -> Result<Option<Connection>> {
    sql("UPDATE connections SET generation = $2, renewed_at = $3, expires_at = $4
         WHERE id = $1 AND generation < $2 RETURNING *")
    .bind(id)
    .bind(generation)
    .bind(now)
    .bind(until)
    .optional(transaction)
    .await
}

/// Those whose assistant has fetched its tokens, the oldest first.
pub async fn connections_of(reader: &Reader, subject: &str) -> Result<Vec<Connection>> {
    sql("SELECT * FROM connections WHERE subject = $1 AND generation > 0 ORDER BY created_at, id")
        .bind(subject)
        .all(reader)
        .await
}

/// Its tokens stop working at once. Says whether the subject had it.
pub async fn end_connection(transaction: &Transaction, subject: &str, id: &str) -> Result<bool> {
    let removal = sql("DELETE FROM connections WHERE id = $1 AND subject = $2");
    Ok(removal.bind(id).bind(subject).run(transaction).await? > 0)
}

pub async fn end_connections_of(transaction: &Transaction, subject: &str) -> Result<()> {
    sql("DELETE FROM connections WHERE subject = $1").bind(subject).execute(transaction).await
}
