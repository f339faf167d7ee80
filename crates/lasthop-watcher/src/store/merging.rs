//! Moves all that one person has to another.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::ContactId,
    person::{HolderHash, PersonId},
};

/// The holder's people, except those whom a host has used by their id, or who have signed in to a source.
pub async fn mergeable_people(
    reader: &Reader,
    holder: Option<&HolderHash>,
) -> Result<Vec<PersonId>> {
    sql("SELECT id FROM people WHERE holder = $1
             AND NOT EXISTS (SELECT hash FROM api_keys WHERE person_id = people.id)
             AND NOT EXISTS (SELECT id FROM notices WHERE person_id = people.id AND kind = 'direct')
             AND NOT EXISTS (SELECT token FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
                 WHERE person_id = people.id AND (token IS NOT NULL OR owner IS NOT NULL))
             AND NOT EXISTS (SELECT id FROM grants WHERE owner = people.handle)")
        .bind(holder)
        .all(reader)
        .await
}

pub async fn has_more_notices_than(reader: &Reader, person: &PersonId, count: u32) -> Result<bool> {
    let query = sql("SELECT id FROM notices WHERE person_id = $1 LIMIT 1 OFFSET $2");
    query.bind(person).bind(count).exists(reader).await
}

pub async fn set_confirmed_at(
    transaction: &Transaction,
    contact: &ContactId,
    time: Option<Timestamp>,
) -> Result<()> {
    let update = sql("UPDATE contacts SET confirmed_at = $1 WHERE id = $2");
    update.bind(time).bind(contact).execute(transaction).await
}

/// Of two contacts with one address, `into`'s stays, and takes over the other's links and deliveries.
pub async fn merge_contacts(
    transaction: &Transaction,
    from: &PersonId,
    into: &PersonId,
) -> Result<()> {
    let pairs: Vec<(ContactId, ContactId)> = sql("SELECT former.id AS former, kept.id AS kept FROM contacts AS former
         JOIN contacts AS kept ON kept.identity = former.identity WHERE former.person_id = $1 AND kept.person_id = $2")
        .bind(from)
        .bind(into)
        .all(transaction)
        .await?;
    for (former, kept) in &pairs {
        for statement in [
            "UPDATE aliases SET stands_for = $2 WHERE stands_for = $1",
            "INSERT INTO aliases (id, stands_for, person_id) SELECT $1, id, person_id FROM contacts WHERE id = $2",
            "UPDATE deliveries SET contact_id = $2 WHERE contact_id = $1",
            "DELETE FROM contacts WHERE id = $1 AND id <> $2",
        ] {
            sql(statement).bind(former).bind(kept).execute(transaction).await?;
        }
    }
    Ok(())
}

/// Also deletes the person `from`.
pub async fn move_all(transaction: &Transaction, from: &PersonId, into: &PersonId) -> Result<()> {
    for statement in [
        "UPDATE contacts SET person_id = $2 WHERE person_id = $1",
        "UPDATE watches SET person_id = $2 WHERE person_id = $1",
        "UPDATE notices SET person_id = $2 WHERE person_id = $1",
        "UPDATE aliases SET person_id = $2 WHERE person_id = $1",
        "DELETE FROM people WHERE id = $1 AND id <> $2",
    ] {
        sql(statement).bind(from).bind(into).execute(transaction).await?;
    }
    Ok(())
}
