//! API keys, of which only the hash is kept.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use lasthop_serve::tokens::Token;

use crate::model::{
    api_key::{ApiKey, KeyHolder, Role},
    person::PersonId,
};

/// A key's id is this much of its hash, also in [`delete`].
const ID_LENGTH: usize = 12;

pub struct NewKey<'a> {
    pub key: &'a Token,
    pub name: &'a str,
    pub role: Role,
    pub person: Option<&'a PersonId>,
}

#[derive(FromRow)]
struct KeyRow {
    hash: String,
    name: String,
    role: Role,
    person_id: Option<PersonId>,
    created_at: Timestamp,
}

impl From<KeyRow> for ApiKey {
    fn from(KeyRow { hash, name, role, person_id, created_at }: KeyRow) -> Self {
        Self { id: hash[..ID_LENGTH].to_owned(), name, role, person: person_id, created_at }
    }
}

pub async fn insert(transaction: &Transaction, new: NewKey<'_>, now: Timestamp) -> Result<()> {
    sql("INSERT INTO api_keys (hash, name, person_id, created_at, role) VALUES ($1, $2, $3, $4, $5)")
        .bind(new.key.hash())
        .bind(new.name)
        .bind(new.person)
        .bind(now)
        .bind(new.role)
        .execute(transaction)
        .await
}

pub async fn holder_of(reader: &Reader, key: &Token) -> Result<Option<KeyHolder>> {
    let query = sql("SELECT role, person_id FROM api_keys WHERE hash = $1").keyed();
    query.bind(key.hash()).optional(reader).await
}

pub async fn all(reader: &Reader) -> Result<Vec<ApiKey>> {
    let rows: Vec<KeyRow> =
        sql("SELECT * FROM api_keys ORDER BY created_at, hash").all(reader).await?;
    Ok(rows.into_iter().map(ApiKey::from).collect())
}

/// Gives the key's name, if there was a key with this id.
pub async fn delete(transaction: &Transaction, id: &str) -> Result<Option<String>> {
    let removal = sql("DELETE FROM api_keys WHERE SUBSTR(hash, 1, 12) = $1 RETURNING name");
    removal.bind(id).optional(transaction).await
}

pub async fn delete_of(transaction: &Transaction, person: &PersonId) -> Result<()> {
    sql("DELETE FROM api_keys WHERE person_id = $1").bind(person).execute(transaction).await
}
