//! The `grants` table. A grant changes owner under its person's lock. Its tokens change by single
//! statements, each fenced by the version that was read.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    grant::Grant,
    ids::{GrantId, PersonHandle, WatchId},
    person::PersonId,
    source::SourceName,
};

pub async fn find(reader: &Reader, id: &GrantId) -> Result<Option<Grant>> {
    sql("SELECT * FROM grants WHERE id = $1").keyed().bind(id).optional(reader).await
}

pub async fn of_owner(
    reader: &Reader,
    owner: &PersonHandle,
    source: &SourceName,
) -> Result<Option<Grant>> {
    let query = sql("SELECT * FROM grants WHERE owner = $1 AND source = $2");
    query.keyed().bind(owner).bind(source).optional(reader).await
}

pub async fn of_person(reader: &Reader, person: &PersonId) -> Result<Vec<Grant>> {
    sql("SELECT grants.* FROM grants JOIN people ON handle = owner WHERE people.id = $1 ORDER BY source")
        .keyed()
        .bind(person)
        .all(reader)
        .await
}

/// The owner of the watch's subscription, and their grant there.
pub async fn of_watch(
    reader: &Reader,
    watch: &WatchId,
) -> Result<(Option<PersonHandle>, Option<GrantId>)> {
    sql("SELECT subscriptions.owner, grants.id FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
         LEFT JOIN grants ON grants.owner = subscriptions.owner AND grants.source = subscriptions.source
         WHERE watches.id = $1")
        .bind(watch)
        .optional(reader)
        .await
        .map(Option::unwrap_or_default)
}

/// Where the person has watches that go by their sign-in, whether or not that stands.
pub async fn sources_needing_one(reader: &Reader, person: &PersonId) -> Result<Vec<SourceName>> {
    sql("SELECT DISTINCT watches.source FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
         WHERE person_id = $1 AND owner IS NOT NULL")
        .bind(person)
        .all(reader)
        .await
}

pub async fn insert(transaction: &Transaction, grant: &Grant) -> Result<()> {
    sql("INSERT INTO grants (id, owner, source, origin, sealed, renew_at, created_at, browser)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
    .bind(&grant.id)
    .bind(grant.owner.as_ref())
    .bind(&grant.source)
    .bind(&grant.origin)
    .bind(grant.sealed.as_deref())
    .bind(grant.renew_at)
    .bind(grant.created_at)
    .bind(grant.browser.as_deref())
    .execute(transaction)
    .await
}

/// It is then revoked and deleted.
pub async fn disown(transaction: &Transaction, id: &GrantId) -> Result<()> {
    sql("UPDATE grants SET owner = NULL WHERE id = $1").bind(id).execute(transaction).await
}

pub async fn disown_all(transaction: &Transaction, person: &PersonId) -> Result<()> {
    sql("UPDATE grants SET owner = NULL WHERE owner = (SELECT handle FROM people WHERE id = $1)")
        .bind(person)
        .execute(transaction)
        .await
}

/// Says whether it has: not if someone else has locked or changed the grant since it was read.
pub async fn lock(transaction: &Transaction, read: &Grant, until: Timestamp) -> Result<bool> {
    sql("UPDATE grants SET locked_until = $4 WHERE id = $1 AND version = $2 AND locked_until IS NOT DISTINCT FROM $3")
        .bind(&read.id)
        .bind(read.version)
        .bind(read.locked_until)
        .bind(until)
        .run(transaction)
        .await
        .map(|changed| changed > 0)
}

/// Stores its tokens, or that it has none, and frees its lock. Says whether its version still stood.
pub async fn replace_tokens(transaction: &Transaction, grant: &Grant) -> Result<bool> {
    sql("UPDATE grants SET sealed = $3, renew_at = $4, version = version + 1, locked_until = NULL
         WHERE id = $1 AND version = $2")
    .bind(&grant.id)
    .bind(grant.version)
    .bind(grant.sealed.as_deref())
    .bind(grant.renew_at)
    .run(transaction)
    .await
    .map(|changed| changed > 0)
}

/// Those that nobody has locked. A lock that ends after `unless_after` is from before the clock was set back.
pub async fn to_revoke(
    reader: &Reader,
    now: Timestamp,
    unless_after: Timestamp,
    most: u32,
) -> Result<Vec<Grant>> {
    sql("SELECT * FROM grants WHERE owner IS NULL AND COALESCE(locked_until, 0) NOT BETWEEN $1 AND $2 LIMIT $3")
        .bind(now)
        .bind(unless_after)
        .bind(most)
        .all(reader)
        .await
}

pub async fn count_failure(
    transaction: &Transaction,
    id: &GrantId,
    until: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE grants SET failures = failures + 1, locked_until = $2 WHERE id = $1");
    update.bind(id).bind(until).execute(transaction).await
}

pub async fn delete(transaction: &Transaction, id: &GrantId) -> Result<()> {
    sql("DELETE FROM grants WHERE id = $1").bind(id).execute(transaction).await
}

/// Those that have tokens.
pub async fn page(reader: &Reader, after: &GrantId, most: u32) -> Result<Vec<Grant>> {
    let query =
        sql("SELECT * FROM grants WHERE sealed IS NOT NULL AND id > $1 ORDER BY id LIMIT $2");
    query.bind(after).bind(most).all(reader).await
}

/// Does nothing if its tokens have changed since it was read.
pub async fn reseal(transaction: &Transaction, read: &Grant, sealed: &[u8]) -> Result<()> {
    sql("UPDATE grants SET sealed = $3 WHERE id = $1 AND version = $2")
        .bind(&read.id)
        .bind(read.version)
        .bind(sealed)
        .execute(transaction)
        .await
}
