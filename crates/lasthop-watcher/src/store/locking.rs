//! Takes the locks whose keys are known only by reading: it reads, locks in order, and reads again
//! until nothing new has appeared.

use std::collections::HashSet;

use lasthop_db::{Reader, Result, Transaction, sql};

use super::{
    contacts,
    locks::{ADDRESS, HOLDER, PERSON, SUBSCRIPTION},
    people,
};
use crate::model::{
    ids::{AddressHash, NoticeId, SubscriptionId},
    person::{HolderHash, Person, PersonId},
};

/// Locks one person, and gives them as they are then.
pub async fn person(transaction: &Transaction, id: &PersonId) -> Result<Option<Person>> {
    PERSON.take(transaction, [id]).await?;
    // One who was created after the lock found no row is not ours to change.
    if PERSON.is_held(transaction, id) { people::find(transaction, id).await } else { Ok(None) }
}

/// Locks the addresses, then everyone who has one of them together with `others`. Nobody gains a
/// locked address, so one reading is enough.
pub async fn addresses(
    transaction: &Transaction,
    addresses: &[AddressHash],
    others: &[PersonId],
) -> Result<()> {
    ADDRESS.take(transaction, addresses).await?;
    let mut people = people_with(transaction, addresses).await?;
    people.extend_from_slice(others);
    PERSON.take(transaction, people).await
}

/// Locks the people of the notices, as [`addresses`] does its `others`.
pub async fn notices(
    transaction: &Transaction,
    notices: &[NoticeId],
    with_addresses: &[AddressHash],
) -> Result<()> {
    addresses(transaction, with_addresses, &people_of(transaction, notices).await?).await?;
    // A merge may have moved a notice to another person.
    loop {
        let found = people_of(transaction, notices).await?;
        if found.iter().all(|person| PERSON.is_held(transaction, person)) {
            return Ok(());
        }
        PERSON.take_late(transaction, found).await?;
    }
}

/// Locks the people of the notices, but waits for nobody. Gives the notices that it got.
pub async fn free_notices(
    transaction: &Transaction,
    notices: &[NoticeId],
) -> Result<Vec<NoticeId>> {
    let mut owners = owners_of(transaction, notices).await?;
    PERSON.take_free(transaction, owners.iter().map(|(_, person)| person)).await?;
    if transaction.has_rivals() {
        owners = owners_of(transaction, notices).await?;
    }
    owners.retain(|(_, person)| PERSON.is_held(transaction, person));
    let free: HashSet<_> = owners.into_iter().map(|(notice, _)| notice).collect();
    Ok(notices.iter().copied().filter(|id| free.contains(id)).collect())
}

/// Takes out of `left` the notices whose people it has locked. It waits only if it gets nobody, and
/// then for one person. Call it, in a transaction each time, until none is left.
pub async fn next_notices(
    transaction: &Transaction,
    left: &mut Vec<NoticeId>,
) -> Result<Vec<NoticeId>> {
    loop {
        let locked = free_notices(transaction, left).await?;
        if !locked.is_empty() {
            left.retain(|notice| !locked.contains(notice));
            return Ok(locked);
        }
        let Some(person) = people_of(transaction, left).await?.pop() else {
            left.clear();
            return Ok(Vec::new());
        };
        PERSON.take_late(transaction, [person]).await?;
    }
}

/// Locks all around a person, and gives them as they are then: their holder, their addresses, the
/// holder's people and those people's subscriptions. `more` are locked as by [`addresses`].
pub async fn around(
    transaction: &Transaction,
    id: &PersonId,
    more: &[AddressHash],
) -> Result<Option<Person>> {
    let Some((_, keys)) = Keys::around(transaction, id, more).await? else { return Ok(None) };
    HOLDER.take(transaction, [&keys.holder]).await?;
    ADDRESS.take(transaction, &keys.addresses).await?;
    SUBSCRIPTION.take(transaction, &keys.subscriptions).await?;
    PERSON.take(transaction, &keys.people).await?;
    loop {
        let Some((person, keys)) = Keys::around(transaction, id, more).await? else {
            return Ok(None);
        };
        if keys.are_held(transaction) {
            return Ok(Some(person));
        }
        HOLDER.take_late(transaction, [&keys.holder]).await?;
        ADDRESS.take_late(transaction, &keys.addresses).await?;
        SUBSCRIPTION.take_late(transaction, &keys.subscriptions).await?;
        PERSON.take_late(transaction, &keys.people).await?;
    }
}

struct Keys {
    holder: HolderHash,
    addresses: Vec<AddressHash>,
    subscriptions: Vec<SubscriptionId>,
    people: Vec<PersonId>,
}

impl Keys {
    async fn around(
        reader: &Reader,
        id: &PersonId,
        more: &[AddressHash],
    ) -> Result<Option<(Person, Self)>> {
        let Some(person) = people::find(reader, id).await? else { return Ok(None) };
        let mut addresses = more.to_vec();
        for contact in contacts::of(reader, id).await? {
            addresses.extend(AddressHash::locks_of(&contact.address));
        }
        let mut people = match person.named_holder() {
            Some(holder) => people::of_holder(reader, holder).await?,
            None => vec![id.clone()],
        };
        let subscriptions = subscriptions_of(reader, &people).await?;
        people.extend(people_with(reader, more).await?);
        let keys = Self { holder: person.quota_key(), addresses, subscriptions, people };
        Ok(Some((person, keys)))
    }

    fn are_held(&self, transaction: &Transaction) -> bool {
        HOLDER.is_held(transaction, &self.holder)
            && self.addresses.iter().all(|key| ADDRESS.is_held(transaction, key))
            && self.subscriptions.iter().all(|key| SUBSCRIPTION.is_held(transaction, key))
            && self.people.iter().all(|key| PERSON.is_held(transaction, key))
    }
}

async fn people_with(reader: &Reader, addresses: &[AddressHash]) -> Result<Vec<PersonId>> {
    sql("SELECT person_id FROM contacts WHERE identity = $1")
        .on_postgres("SELECT person_id FROM contacts WHERE identity = ANY($1)")
        .bind_each(addresses)
        .all(reader)
        .await
}

async fn subscriptions_of(reader: &Reader, people: &[PersonId]) -> Result<Vec<SubscriptionId>> {
    sql("SELECT subscription_id FROM watches WHERE person_id = $1 AND subscription_id IS NOT NULL")
        .on_postgres("SELECT subscription_id FROM watches WHERE person_id = ANY($1) AND subscription_id IS NOT NULL")
        .bind_each(people)
        .all(reader)
        .await
}

async fn people_of(reader: &Reader, notices: &[NoticeId]) -> Result<Vec<PersonId>> {
    Ok(owners_of(reader, notices).await?.into_iter().map(|(_, person)| person).collect())
}

async fn owners_of(reader: &Reader, notices: &[NoticeId]) -> Result<Vec<(NoticeId, PersonId)>> {
    sql("SELECT id, person_id FROM notices WHERE id = $1")
        .on_postgres("SELECT id, person_id FROM notices WHERE id = ANY($1)")
        .bind_each(notices)
        .all(reader)
        .await
}
