//! Creates a person, and changes their language, time zone and quiet hours.

use jiff::Timestamp;
use lasthop_db::Transaction;

use super::handle::People;
use crate::{
    ledger::holds,
    model::{
        error::Result,
        person::{PersonId, Preferences},
    },
    store::people,
};

impl People {
    /// Creates the person, or changes their preferences. Contacts and watches stay.
    pub async fn put(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        let transaction = self.database.write().await?;
        people::create(&transaction, id, None).await?;
        apply(&transaction, id, preferences, self.clock.now()).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn change_preferences(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        let transaction = self.database.write().await?;
        apply(&transaction, id, preferences, self.clock.now()).await?;
        Ok(transaction.commit().await?)
    }
}

pub async fn apply(
    transaction: &Transaction,
    id: &PersonId,
    change: Preferences,
    now: Timestamp,
) -> Result<()> {
    let moves_quiet_hours = change.moves_quiet_hours();
    let person = people::require(transaction, id).await?.with(change)?;
    people::set_preferences(transaction, &person).await?;
    if moves_quiet_hours {
        holds::reconsider_quiet_hours(transaction, id, now).await?;
    }
    Ok(())
}
