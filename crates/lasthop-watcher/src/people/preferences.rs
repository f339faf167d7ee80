//! Creates a person, and changes their language, time zone and quiet hours.

use jiff::Timestamp;
use lasthop_db::Transaction;

use super::handle::People;
use crate::{
    ledger::{holding, holds},
    model::{
        error::{Error, Result},
        person::{PersonId, Preferences},
    },
    store::{locking, people},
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
