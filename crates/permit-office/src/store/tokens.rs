//! The bearer tokens that the command line issues. Only their hashes are stored.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use lasthop_serve::tokens::Token;

use crate::model::{ids::TokenId, principal::Principal, token::IssuedToken};

/// The same length is in the texts of the queries that take an id.
const ID_LENGTH: usize = 12;

#[derive(FromRow)]
struct TokenRow {
    hash: String,
    name: String,
    role: String,
    created_at: Timestamp,
}

impl From<TokenRow> for IssuedToken {
    fn from(TokenRow { hash, name, role, created_at }: TokenRow) -> Self {
        Self { id: hash[..ID_LENGTH].into(), name, role, created_at }
    }
}

pub async fn insert(
    transaction: &Transaction,
    token: &Token,
    holder: &Principal,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO tokens (hash, name, role, created_at) VALUES ($1, $2, $3, $4)")
        .bind(token.hash())
        .bind(holder.name())
        .bind(holder.role)
        .bind(now)
        .execute(transaction)
        .await
}

pub async fn holder_of(reader: &Reader, token: &Token) -> Result<Option<Principal>> {
    let query = sql("SELECT name, role FROM tokens WHERE hash = $1").keyed();
    query.bind(token.hash()).optional(reader).await
}

pub async fn all(reader: &Reader) -> Result<Vec<IssuedToken>> {
    let rows: Vec<TokenRow> =
        sql("SELECT * FROM tokens ORDER BY created_at, hash").all(reader).await?;
    Ok(rows.into_iter().map(IssuedToken::from).collect())
}

pub async fn holder_by_id(reader: &Reader, id: &TokenId) -> Result<Option<Principal>> {
    sql("SELECT name, role FROM tokens WHERE SUBSTR(hash, 1, 12) = $1")
        .bind(id)
        .optional(reader)
        .await
}

pub async fn any_held_by(reader: &Reader, holder: &Principal) -> Result<bool> {
    sql("SELECT hash FROM tokens WHERE name = $1 AND role = $2 LIMIT 1")
        .bind(holder.name())
        .bind(holder.role)
        .exists(reader)
        .await
}

/// Its sessions go with it.
pub async fn delete(transaction: &Transaction, id: &TokenId) -> Result<()> {
    sql("DELETE FROM tokens WHERE SUBSTR(hash, 1, 12) = $1").bind(id).execute(transaction).await
}

/// Says whether there were any.
pub async fn delete_of(transaction: &Transaction, holder: &Principal) -> Result<bool> {
    let removal = sql("DELETE FROM tokens WHERE name = $1 AND role = $2");
    Ok(removal.bind(holder.name()).bind(holder.role).run(transaction).await? > 0)
}
