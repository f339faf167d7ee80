//! A person's right to have their data erased.

use lasthop_db::{Result, Transaction};

use super::{contacts::merging, handle::People};
use crate::{
    model::{contact::Contact, person::PersonId},
    store::{contacts, people, retention, watches},
    watching::end_watch,
};

impl People {
    pub async fn erase(&self, id: &PersonId) -> Result<()> {
        let transaction = self.database.write().await?;
        if let Some(person) = people::find(&transaction, id).await? {
            // Sign-ups that they never finished are theirs too.
            for sibling in merging::siblings_of(&transaction, &person).await? {
                if !contacts::of(&transaction, &sibling).await?.iter().any(Contact::is_theirs) {
                    self.erase_in(&transaction, &sibling).await?;
                }
            }
        }
        self.erase_in(&transaction, id).await?;
        transaction.commit().await?;
        self.database.scrub().await
    }

    /// The caller scrubs the database once it has committed.
    pub(super) async fn erase_in(&self, transaction: &Transaction, id: &PersonId) -> Result<()> {
        for watch in watches::of_person(transaction, id).await? {
            end_watch(transaction, &self.ledger, &watch, self.clock.now()).await?;
        }
        retention::delete_person(transaction, id).await
    }
}
