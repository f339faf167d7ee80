//! Browsers' sessions. Only the hashes of their cookies are stored.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::Token;

use crate::model::principal::Principal;

pub async fn insert(
    transaction: &Transaction,
    session: &Token,
    principal: &Principal,
    signed_in_with: Option<&Token>,
    expires_at: Timestamp,
) -> Result<()> {
    sql("INSERT INTO sessions (hash, name, role, token_hash, expires_at) VALUES ($1, $2, $3, $4, $5)")
        .bind(session.hash())
        .bind(principal.name())
        .bind(principal.role)
        .bind(signed_in_with.map(Token::hash))
        .bind(expires_at)
        .execute(transaction)
        .await
}

pub async fn principal(
    reader: &Reader,
    session: &Token,
    now: Timestamp,
) -> Result<Option<Principal>> {
    sql("SELECT name, role FROM sessions WHERE hash = $1 AND expires_at > $2")
        .bind(session.hash())
        .bind(now)
        .optional(reader)
        .await
}

pub async fn began_with_a_token(reader: &Reader, session: &Token) -> Result<bool> {
    sql("SELECT hash FROM sessions WHERE hash = $1 AND token_hash IS NOT NULL")
        .bind(session.hash())
        .exists(reader)
        .await
}

pub async fn delete(transaction: &Transaction, session: &Token) -> Result<()> {
    sql("DELETE FROM sessions WHERE hash = $1").bind(session.hash()).execute(transaction).await
}

/// Ends all of the principal's sessions, but for the one to `keep`.
pub async fn delete_of(
    transaction: &Transaction,
    principal: &Principal,
    keep: Option<&Token>,
) -> Result<()> {
    sql("DELETE FROM sessions WHERE name = $1 AND role = $2 AND hash <> $3")
        .bind(principal.name())
        .bind(principal.role)
        .bind(keep.map(Token::hash).unwrap_or_default())
        .execute(transaction)
        .await
}
