//! The bearer tokens that the command line issues. Only their hashes are stored.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use lasthop_serve::tokens::Token;

use crate::model::{ids::TokenId, principal::Principal, token::IssuedToken};

/// The same length is in the text of [`delete`].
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

/// Gives the token's holder, if there was a token with this id. Its sessions go with it.
pub async fn delete(transaction: &Transaction, id: &TokenId) -> Result<Option<Principal>> {
    sql("DELETE FROM tokens WHERE SUBSTR(hash, 1, 12) = $1 RETURNING name, role")
        .bind(id)
        .optional(transaction)
        .await
}
