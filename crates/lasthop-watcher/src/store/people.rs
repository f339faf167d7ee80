//! The `people` table. An erased person is not found, even while their row is still there.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::random_id;

use crate::model::{
    error::Error,
    ids::PersonHandle,
    person::{HolderHash, Person, PersonId},
};

pub async fn find(reader: &Reader, id: &PersonId) -> Result<Option<Person>> {
    let query = sql("SELECT id AS person_id, people.* FROM people WHERE id = $1 AND is_erased = 0");
    query.bind(id).optional(reader).await
}

/// For people who have a watch that goes on, and so have not been erased.
pub async fn find_all(reader: &Reader, ids: BTreeSet<&PersonId>) -> Result<Vec<Person>> {
    sql("SELECT id AS person_id, people.* FROM people WHERE id = $1")
        .on_postgres("SELECT id AS person_id, people.* FROM people WHERE id = ANY($1)")
        .bind_each(ids)
        .all(reader)
        .await
}

/// Like [`find`], where an unknown person is the caller's mistake.
pub async fn require(reader: &Reader, id: &PersonId) -> Result<Person, Error> {
    find(reader, id).await?.ok_or(Error::NoSuchPerson)
}

pub async fn with_handle(reader: &Reader, handle: &PersonHandle) -> Result<Option<Person>> {
    let query =
        sql("SELECT id AS person_id, people.* FROM people WHERE handle = $1 AND is_erased = 0");
    query.bind(handle).optional(reader).await
}

pub async fn of_holder(reader: &Reader, holder: &HolderHash) -> Result<Vec<PersonId>> {
    sql("SELECT id FROM people WHERE holder = $1").bind(holder).all(reader).await
}

/// Does nothing if the id has a row, even an erased person's.
pub async fn create(
    transaction: &Transaction,
    id: &PersonId,
    holder: Option<&HolderHash>,
) -> Result<()> {
    sql("INSERT INTO people (id, handle, holder, quiet_hours) VALUES ($1, $2, $3, 'null')
         ON CONFLICT (id) DO NOTHING")
    .bind(id)
    .bind(random_id("p"))
    .bind(holder)
    .execute(transaction)
    .await
}

pub async fn set_preferences(transaction: &Transaction, person: &Person) -> Result<()> {
    sql("UPDATE people SET locale = $1, time_zone = $2, quiet_hours = $3 WHERE id = $4")
        .bind(&person.locale)
        .bind(&person.time_zone)
        .bind_json(&person.quiet_hours)
        .bind(&person.id)
        .execute(transaction)
        .await
}

/// Sets when to look whether the person is still needed.
pub async fn set_review_at(
    transaction: &Transaction,
    id: &PersonId,
    time: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE people SET review_at = $1 WHERE id = $2");
    update.bind(time).bind(id).execute(transaction).await
}
