//! The `logins` table: sign-ins that a browser has begun.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{ids::LoginId, person::PersonId, source::SourceName};

#[derive(FromRow)]
pub struct LoginRow {
    pub id: LoginId,
    pub person_id: PersonId,
    pub source: SourceName,
    pub browser: String,
    pub code: Option<String>,
    pub state: Option<String>,
    pub guesses: u32,
    pub sealed: Option<Vec<u8>>,
    pub created_at: Timestamp,
}

pub async fn insert(transaction: &Transaction, login: &LoginRow) -> Result<()> {
    sql("INSERT INTO logins (id, person_id, source, browser, code, state, sealed, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
    .bind(&login.id)
    .bind(&login.person_id)
    .bind(&login.source)
    .bind(&login.browser)
    .bind(login.code.as_ref())
    .bind(login.state.as_ref())
    .bind(login.sealed.as_deref())
    .bind(login.created_at)
    .execute(transaction)
    .await
}

pub async fn of_person(
    reader: &Reader,
    person: &PersonId,
    since: Timestamp,
) -> Result<Vec<LoginRow>> {
    let query = sql("SELECT * FROM logins WHERE person_id = $1 AND created_at > $2");
    query.bind(person).bind(since).all(reader).await
}

pub async fn with_state(reader: &Reader, state: &str) -> Result<Option<LoginRow>> {
    sql("SELECT * FROM logins WHERE state = $1").bind(state).optional(reader).await
}

pub async fn count_guess(transaction: &Transaction, id: &LoginId) -> Result<()> {
    sql("UPDATE logins SET guesses = guesses + 1 WHERE id = $1").bind(id).execute(transaction).await
}

/// Says whether this caller is the first. A server may revoke the grant of a code that comes twice.
pub async fn spend(transaction: &Transaction, id: &LoginId) -> Result<bool> {
    let update = sql("UPDATE logins SET sealed = NULL WHERE id = $1 AND sealed IS NOT NULL");
    update.bind(id).run(transaction).await.map(|changed| changed > 0)
}

/// Says whether there were any.
pub async fn delete_some_before(transaction: &Transaction, time: Timestamp) -> Result<bool> {
    sql("DELETE FROM logins WHERE id IN (SELECT id FROM logins WHERE created_at < $1 ORDER BY created_at LIMIT 500)")
        .on_postgres("DELETE FROM logins WHERE id IN (SELECT id FROM logins WHERE created_at < $1 ORDER BY created_at LIMIT 500 FOR UPDATE SKIP LOCKED)")
        .bind(time)
        .run(transaction)
        .await
        .map(|deleted| deleted > 0)
}
