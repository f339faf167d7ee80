//! Creates a person, and changes their language, time zone, quiet hours and order of contacts.

use jiff::Timestamp;
use lasthop_db::Transaction;

use super::handle::People;
use crate::{
    ledger::{holding, holds},
    model::{
        error::{Error, Result, invalid},
        order::Order,
        person::{PersonId, Preferences},
    },
    store::{contact_changes, contacts, locking, people},
};

impl People {
    /// Creates the person, or changes their preferences. Contacts and watches stay.
    pub async fn put(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        loop {
            let transaction = self.database.write().await?;
            if locking::person(&transaction, id).await?.is_none() {
                people::create(&transaction, id, None).await?;
            }
            if locking::person(&transaction, id).await?.is_some() {
                apply(&transaction, id, preferences, self.clock.now()).await?;
                return Ok(transaction.commit().await?);
            }
            // The id is that of someone who is being erased.
            transaction.commit().await?;
            self.finish_erasing(id).await?;
            self.database.scrub().await?;
        }
    }

    /// It counts for the notices that come from now on.
    pub async fn put_in_order(&self, id: &PersonId, order: &Order) -> Result<()> {
        let transaction = self.database.write().await?;
        locking::person(&transaction, id).await?.ok_or(Error::NoSuchPerson)?;
        let mut unplaced = contacts::of(&transaction, id).await?;
        for (contact, _) in &order.places {
            if unplaced.extract_if(.., |it| it.id == *contact).count() == 0 {
                return invalid(
                    "contacts: give each of the person's contacts at most once, by its id",
                );
            }
        }
        contact_changes::set_order(&transaction, id, order).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn change_preferences(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        let transaction = self.database.write().await?;
        apply(&transaction, id, preferences, self.clock.now()).await?;
        Ok(transaction.commit().await?)
    }
}

/// Locks the person, unless the caller has.
pub async fn apply(
    transaction: &Transaction,
    id: &PersonId,
    change: Preferences,
    now: Timestamp,
) -> Result<()> {
    let (moves_quiet_hours, moves_zone) = (change.moves_quiet_hours(), change.time_zone.is_some());
    let person =
        locking::person(transaction, id).await?.ok_or(Error::NoSuchPerson)?.with(change)?;
    people::set_preferences(transaction, &person).await?;
    if moves_zone {
        holding::reconsider_digests(transaction, &person, now).await?;
    }
    if moves_quiet_hours {
        holds::reconsider_quiet_hours(transaction, id, now).await?;
    }
    Ok(())
}
