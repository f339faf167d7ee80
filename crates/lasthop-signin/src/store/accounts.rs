//! The `accounts`, `passkeys` and `invitations` tables.

use jiff::Timestamp;
use lasthop_db::{FromRow, Json, Reader, Result, Sweep, Transaction, sql, sweep};
use lasthop_serve::tokens::{PaperCode, Token, sha256_hex};
use serde::Serialize;
use webauthn_rs::prelude::Passkey;

pub const EXPIRED_INVITATIONS: Sweep = sweep!("invitations", "subject", "expires_at");

#[derive(Serialize, FromRow)]
pub struct Account {
    pub created_at: Timestamp,
}

#[derive(Serialize, FromRow)]
pub struct ListedPasskey {
    pub id: String,
    pub created_at: Timestamp,
    pub used_at: Timestamp,
}

/// An account, or an invitation that is still open.
#[derive(FromRow)]
pub struct Member {
    pub subject: String,
    /// `None` for an invitation.
    pub joined_at: Option<Timestamp>,
}

/// Says whether the subject was new.
pub async fn insert(
    transaction: &Transaction,
    subject: &str,
    code: &PaperCode,
    now: Timestamp,
) -> Result<bool> {
    let insertion = sql(
        "INSERT INTO accounts (subject, recovery_hash, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    );
    Ok(insertion.bind(subject).bind(code.hash()).bind(now).run(transaction).await? > 0)
}

pub async fn account_of(reader: &Reader, subject: &str) -> Result<Option<Account>> {
    sql("SELECT created_at FROM accounts WHERE subject = $1").bind(subject).optional(reader).await
}

pub async fn with_code(reader: &Reader, code: &PaperCode) -> Result<Option<String>> {
    let query = sql("SELECT subject FROM accounts WHERE recovery_hash = $1");
    query.bind(code.hash()).optional(reader).await
}

/// Says whether there is such an account.
pub async fn set_code(transaction: &Transaction, subject: &str, code: &PaperCode) -> Result<bool> {
    let update = sql("UPDATE accounts SET recovery_hash = $2 WHERE subject = $1");
    Ok(update.bind(subject).bind(code.hash()).run(transaction).await? > 0)
}

/// With its passkeys and any invitation. Says whether there was either.
pub async fn remove_account(transaction: &Transaction, subject: &str) -> Result<bool> {
    let mut removed = 0;
    for removal in
        ["DELETE FROM invitations WHERE subject = $1", "DELETE FROM accounts WHERE subject = $1"]
    {
        removed += sql(removal).bind(subject).run(transaction).await?;
    }
    Ok(removed > 0)
}

/// Those whose subject starts with `prefix`, in the order of their subjects.
pub async fn members(reader: &Reader, prefix: &str, now: Timestamp) -> Result<Vec<Member>> {
    sql("SELECT subject, created_at AS joined_at FROM accounts WHERE subject LIKE $1
         UNION ALL SELECT subject, NULL FROM invitations WHERE subject LIKE $1 AND expires_at > $2
         ORDER BY subject")
    .bind(format!("{prefix}%"))
    .bind(now)
    .all(reader)
    .await
}

/// Says whether it was added. It is not if it is anyone's already, or if the account is gone.
pub async fn add_passkey(
    transaction: &Transaction,
    subject: &str,
    passkey: &Passkey,
    now: Timestamp,
) -> Result<bool> {
    sql("INSERT INTO passkeys (id, subject, passkey, created_at, used_at)
         SELECT $1, subject, $3, $4, $4 FROM accounts WHERE subject = $2 ON CONFLICT DO NOTHING")
    .bind(sha256_hex(passkey.cred_id()))
    .bind(subject)
    .bind_json(passkey)
    .bind(now)
    .run(transaction)
    .await
    .map(|added| added > 0)
}

/// Gives its subject too.
pub async fn passkey(reader: &Reader, credential_id: &[u8]) -> Result<Option<(String, Passkey)>> {
    let query = sql("SELECT subject, passkey FROM passkeys WHERE id = $1");
    let found = query.bind(sha256_hex(credential_id)).optional(reader).await?;
    Ok(found.map(|(subject, Json(passkey))| (subject, passkey)))
}

/// Says whether it is still there.
pub async fn note_use(
    transaction: &Transaction,
    passkey: &Passkey,
    now: Timestamp,
) -> Result<bool> {
    let update = sql("UPDATE passkeys SET passkey = $2, used_at = $3 WHERE id = $1");
    let update = update.bind(sha256_hex(passkey.cred_id())).bind_json(passkey).bind(now);
    Ok(update.run(transaction).await? > 0)
}

pub async fn credentials_of(reader: &Reader, subject: &str) -> Result<Vec<Passkey>> {
    let query = sql("SELECT passkey FROM passkeys WHERE subject = $1").bind(subject);
    Ok(query.all(reader).await?.into_iter().map(|Json(passkey)| passkey).collect())
}

/// The oldest come first.
pub async fn passkeys_of(reader: &Reader, subject: &str) -> Result<Vec<ListedPasskey>> {
    sql("SELECT id, created_at, used_at FROM passkeys WHERE subject = $1 ORDER BY created_at, id")
        .bind(subject)
        .all(reader)
        .await
}

pub async fn remove_passkey(transaction: &Transaction, subject: &str, id: &str) -> Result<()> {
    let removal = sql("DELETE FROM passkeys WHERE id = $1 AND subject = $2");
    removal.bind(id).bind(subject).execute(transaction).await
}

/// It replaces the subject's earlier invitation.
pub async fn invite(
    transaction: &Transaction,
    subject: &str,
    invitation: &Token,
    until: Timestamp,
) -> Result<()> {
    sql("INSERT INTO invitations (subject, hash, expires_at) VALUES ($1, $2, $3)
         ON CONFLICT (subject) DO UPDATE SET hash = $2, expires_at = $3")
    .bind(subject)
    .bind(invitation.hash())
    .bind(until)
    .execute(transaction)
    .await
}

pub async fn invitee(
    reader: &Reader,
    invitation: &Token,
    now: Timestamp,
) -> Result<Option<String>> {
    let query = sql("SELECT subject FROM invitations WHERE hash = $1 AND expires_at > $2");
    query.bind(invitation.hash()).bind(now).optional(reader).await
}

/// Gives its subject, if this call is the first.
pub async fn spend_invitation(
    transaction: &Transaction,
    invitation: &Token,
    now: Timestamp,
) -> Result<Option<String>> {
    sql("DELETE FROM invitations WHERE hash = $1 AND expires_at > $2 RETURNING subject")
        .bind(invitation.hash())
        .bind(now)
        .optional(transaction)
        .await
}
