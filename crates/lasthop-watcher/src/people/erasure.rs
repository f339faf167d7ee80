//! A person's right to have their data erased.
//!
//! The first transaction decides, and for nearly everyone it is the only one. Of someone with a long
//! history it leaves a marked row that nothing finds, until the last of their notices is gone.

use lasthop_db::{Result, Transaction};

use super::{contacts::merging, handle::People};
use crate::{
    model::{contact::Contact, person::PersonId},
    store::{
        contacts,
        deadlocks::despite_deadlocks,
        deliveries, locking,
        locks::PERSON,
        purges::{self, Purge},
        watches,
    },
    watching::end_watch,
};

pub(super) const NOTICES_PER_COMMIT: u32 = 200;

impl People {
    pub async fn erase(&self, id: &PersonId) -> Result<()> {
        for id in despite_deadlocks(|| self.begin_erasing(id)).await? {
            self.finish_erasing(&id).await?;
        }
        self.database.scrub().await
    }

    /// Gives everyone who goes.
    async fn begin_erasing(&self, id: &PersonId) -> Result<Vec<PersonId>> {
        let (transaction, mut erased) = (self.database.write().await?, vec![id.clone()]);
        if let Some(person) = locking::around(&transaction, id, &[]).await? {
            // Sign-ups that they never finished are theirs too.
            for sibling in merging::siblings_of(&transaction, &person).await? {
                if !contacts::of(&transaction, &sibling).await?.iter().any(Contact::is_theirs) {
                    erased.push(sibling);
                }
            }
            for id in &erased {
                self.erase_in(&transaction, id).await?;
            }
        }
        transaction.commit().await.map(|()| erased)
    }

    /// The caller has locked all around the person, and scrubs the database in the end.
    pub(super) async fn erase_in(&self, transaction: &Transaction, id: &PersonId) -> Result<()> {
        debug_assert!(PERSON.is_held(transaction, id));
        for watch in watches::of_person(transaction, id).await? {
            end_watch(transaction, &self.ledger, &watch, self.clock.now()).await?;
        }
        for contact in contacts::of(transaction, id).await? {
            lasthop_signin::end_connections_of(transaction, contact.id.as_str()).await?;
        }
        let purge = Purge { person: id.clone(), watch: None };
        if purges::advance(transaction, &purge, NOTICES_PER_COMMIT).await? == 0 {
            let mut unsent = Vec::new();
            for Contact { id, .. } in contacts::of(transaction, id).await? {
                let reason = "the person was erased";
                unsent.extend(deliveries::cancel_for_contact(transaction, &id, reason).await?);
            }
            purges::mark_person(transaction, id).await?;
            self.ledger.settle_all(transaction, unsent).await?;
        }
        Ok(())
    }

    /// Does nothing unless the person's erasure has begun. The caller then scrubs the database.
    pub(super) async fn finish_erasing(&self, id: &PersonId) -> Result<()> {
        let purge = Purge { person: id.clone(), watch: None };
        while purges::is_erased(&self.database, id).await? {
            let transaction = self.database.write().await?;
            PERSON.take(&transaction, [id]).await?;
            // The sweep may have finished, and the id may be a new person's by now.
            if PERSON.is_held(&transaction, id) && purges::is_erased(&transaction, id).await? {
                purges::advance(&transaction, &purge, NOTICES_PER_COMMIT).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Deletes one commit's worth of what is marked to go, and says whether there was any. It skips
    /// whoever is locked. The caller then scrubs the database.
    pub async fn purge_some(&self, most: u32) -> Result<bool> {
        let due = purges::unfinished(&self.database, most).await?;
        if due.is_empty() {
            return Ok(false);
        }
        let transaction = self.database.write().await?;
        PERSON.take_free(&transaction, Vec::from_iter(due.iter().map(|it| &it.person))).await?;
        let mut due = purges::unfinished(&transaction, most).await?;
        due.retain(|purge| PERSON.is_held(&transaction, &purge.person));
        let mut room = NOTICES_PER_COMMIT;
        for purge in &due {
            room = purges::advance(&transaction, purge, room).await?;
        }
        transaction.commit().await.map(|()| !due.is_empty())
    }
}
