//! The writes in a contact's life: added, approved, confirmed, renewed and removed.

use jiff::Timestamp;
use lasthop_channels::{Address, KeyId, Masked};
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{
    address::StoredAddress,
    admission::NewContact,
    contact::AddedBy,
    ids::{AddressHash, ContactId},
    order::Order,
    person::PersonId,
};

#[derive(FromRow)]
pub struct Leaving {
    pub id: ContactId,
    #[row(rename = "person_id")]
    pub person: PersonId,
    #[row(json)]
    pub address: Address,
}

/// An existing contact is changed only if the new one is confirmed.
pub async fn upsert(
    transaction: &Transaction,
    id: &ContactId,
    new: &NewContact<'_>,
    key: Option<KeyId>,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO contacts (id, person_id, identity, address, confirmed, push_key, created_at, awaits_approval, added_by)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET address = $4, confirmed = $5, awaits_approval = $8 WHERE $5 = 1")
        .bind(id)
        .bind(new.person)
        .bind(AddressHash::of(new.address))
        .bind_json(new.address)
        .bind(new.is_confirmed)
        .bind(key.map(|key| key.0))
        .bind(now)
        .bind(new.awaits_approval)
        .bind(new.added_by)
        .execute(transaction)
        .await
}

/// Also those that have been removed again.
pub async fn count_added_on_pages(
    reader: &Reader,
    person: &PersonId,
    since: Timestamp,
) -> Result<u32> {
    sql("SELECT COUNT(*) AS added FROM contacts WHERE person_id = $1 AND added_by <> 'host' AND created_at > $2")
        .bind(person)
        .bind(since)
        .one(reader)
        .await
}

pub async fn approve(transaction: &Transaction, id: &ContactId, added_by: AddedBy) -> Result<()> {
    let update = sql("UPDATE contacts SET awaits_approval = 0, added_by = $1 WHERE id = $2");
    update.bind(added_by).bind(id).execute(transaction).await
}

pub async fn confirm(transaction: &Transaction, id: &ContactId, now: Timestamp) -> Result<()> {
    let update = sql("UPDATE contacts SET confirmed = 1, confirmed_at = $1 WHERE id = $2");
    update.bind(now).bind(id).execute(transaction).await
}

/// It takes the place of the person's earlier order.
pub async fn set_order(transaction: &Transaction, person: &PersonId, order: &Order) -> Result<()> {
    let clear = sql("UPDATE contacts SET place = NULL, next_after = NULL WHERE person_id = $1");
    clear.bind(person).execute(transaction).await?;
    for (contact, place) in &order.places {
        let update = sql("UPDATE contacts SET place = $2, next_after = $3 WHERE id = $1");
        update
            .bind(contact)
            .bind(*place)
            .bind(order.next_after.as_millis() as i64)
            .execute(transaction)
            .await?;
    }
    Ok(())
}

pub async fn replace_address(
    transaction: &Transaction,
    id: &ContactId,
    address: &Address,
    key: Option<KeyId>,
) -> Result<()> {
    sql("UPDATE contacts SET identity = $1, address = $2, push_key = $3, not_before = NULL WHERE id = $4")
        .bind(AddressHash::of(address))
        .bind_json(address)
        .bind(key.map(|key| key.0))
        .bind(id)
        .execute(transaction)
        .await
}

/// The address stays until [`mask`], for the farewell.
pub async fn mark_removed(transaction: &Transaction, id: &ContactId) -> Result<()> {
    sql("UPDATE contacts SET removal = 'leaving', former_identity = identity, identity = id WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await
}

/// Removed contacts that still have their address, and nothing queued.
pub async fn ready_to_mask(reader: &Reader, most: u32) -> Result<Vec<Leaving>> {
    sql("SELECT id, person_id, address FROM contacts WHERE removal = 'leaving'
             AND NOT EXISTS (SELECT state FROM deliveries WHERE contact_id = id AND state = 'queued') LIMIT $1")
        .bind(most)
        .all(reader)
        .await
}

pub async fn mask(transaction: &Transaction, id: &ContactId, address: &Address) -> Result<()> {
    let update = sql("UPDATE contacts SET removal = 'masked', address = $1 WHERE id = $2");
    update.bind_json(&Masked::of(address)).bind(id).execute(transaction).await
}

/// Oldest first.
pub async fn removed_of(reader: &Reader, person: &PersonId) -> Result<Vec<StoredAddress>> {
    sql("SELECT address, removal FROM contacts WHERE person_id = $1 AND removal IS NOT NULL ORDER BY created_at, id")
        .bind(person)
        .all(reader)
        .await
}

pub async fn masked_of_removed(reader: &Reader, person: &PersonId) -> Result<Vec<String>> {
    Ok(removed_of(reader, person).await?.into_iter().map(StoredAddress::into_masked_text).collect())
}
