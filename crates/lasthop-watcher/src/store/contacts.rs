//! Reads contacts, each with the state that its address's suppression gives it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::Address;
use lasthop_db::{FromRow, Reader, Result, Row, sql};

use crate::model::{
    contact::{AddedBy, Contact, ContactState, Turn},
    ids::{AddressHash, ContactId},
    person::PersonId,
};

#[derive(FromRow)]
struct ContactRow {
    id: ContactId,
    person_id: PersonId,
    #[row(json)]
    address: Address,
    confirmed: bool,
    awaits_approval: bool,
    added_by: AddedBy,
    #[row(rename = "state")]
    suppression: Option<ContactState>,
    created_at: Timestamp,
    confirmed_at: Option<Timestamp>,
    place: Option<u32>,
    next_after: Option<i64>,
}

impl FromRow for Contact {
    fn from_row(row: &Row) -> Result<Self> {
        let row = ContactRow::from_row(row)?;
        let unsuppressed = ContactState::unsuppressed(row.confirmed, row.awaits_approval);
        Ok(Self {
            id: row.id,
            person: row.person_id,
            address: row.address,
            state: row.suppression.unwrap_or(unsuppressed),
            is_confirmed: row.confirmed,
            awaits_approval: row.awaits_approval,
            added_by: row.added_by,
            created_at: row.created_at,
            confirmed_at: row.confirmed_at,
            turn: (row.place.zip(row.next_after))
                .map(|(place, ms)| Turn { place, next_after: SignedDuration::from_millis(ms) }),
        })
    }
}

macro_rules! contacts_where {
    ($condition:literal) => {
        concat!(
            "SELECT id, person_id, address, confirmed, awaits_approval, added_by, state, created_at, confirmed_at, place, next_after
             FROM contacts LEFT JOIN suppressions USING (identity) WHERE removal IS NULL AND ",
            $condition
        )
    };
}

pub async fn find(reader: &Reader, id: &ContactId) -> Result<Option<Contact>> {
    sql(contacts_where!("id = $1")).bind(id).optional(reader).await
}

/// Oldest first.
pub async fn of(reader: &Reader, person: &PersonId) -> Result<Vec<Contact>> {
    of_all(reader, BTreeSet::from([person])).await
}

pub async fn active_of(reader: &Reader, person: &PersonId) -> Result<Vec<Contact>> {
    Ok(active_of_all(reader, BTreeSet::from([person])).await?.remove(person).unwrap_or_default())
}

/// A person with no active contact is left out.
pub async fn active_of_all(
    reader: &Reader,
    people: BTreeSet<&PersonId>,
) -> Result<BTreeMap<PersonId, Vec<Contact>>> {
    let mut active = BTreeMap::<_, Vec<_>>::new();
    for contact in of_all(reader, people).await? {
        if contact.state == ContactState::Active {
            active.entry(contact.person.clone()).or_default().push(contact);
        }
    }
    Ok(active)
}

async fn of_all(reader: &Reader, people: BTreeSet<&PersonId>) -> Result<Vec<Contact>> {
    let query = sql(contacts_where!("person_id = $1"))
        .on_postgres(contacts_where!("person_id = ANY($1)"))
        .bind_each(people);
    let mut contacts: Vec<Contact> = query.all(reader).await?;
    // Sorted here, because SQLite's sorter costs more than the query.
    contacts.sort_by(|one, other| (one.created_at, &one.id).cmp(&(other.created_at, &other.id)));
    Ok(contacts)
}

pub async fn with_identity(reader: &Reader, address: &AddressHash) -> Result<Vec<Contact>> {
    sql(contacts_where!("identity = $1")).bind(address).all(reader).await
}

/// A contact's person and address, even after the contact has been removed.
pub async fn trace(reader: &Reader, id: &ContactId) -> Result<Option<(PersonId, AddressHash)>> {
    sql("SELECT person_id, COALESCE(former_identity, identity) AS identity FROM contacts WHERE id = $1")
        .bind(id)
        .optional(reader)
        .await
}
