//! A person's right to have their data erased.
//!
//! Nearly everyone goes in one transaction. Someone with a long history loses their watches in the
//! first, their notices in as many as it takes, and all the rest in the last.

use lasthop_db::{Result, Transaction};

use super::{contacts::merging, handle::People};
use crate::{
    model::{contact::Contact, ids::WatchId, person::PersonId},
    store::{contacts, history, locking, locks::PERSON, people, retention, watches},
    watching::end_watch,
};

pub(super) const NOTICES_PER_COMMIT: u32 = 200;

impl People {
    pub async fn erase(&self, id: &PersonId) -> Result<()> {
        let (transaction, mut unfinished) = (self.database.write().await?, Vec::new());
        if let Some(person) = locking::around(&transaction, id, &[]).await? {
            let mut erased = Vec::new();
            // Sign-ups that they never finished are theirs too.
            for sibling in merging::siblings_of(&transaction, &person).await? {
                if !contacts::of(&transaction, &sibling).await?.iter().any(Contact::is_theirs) {
                    erased.push(sibling);
                }
            }
            erased.push(person.id);
            for id in erased {
                if !self.erase_in(&transaction, &id).await? {
                    unfinished.push(id);
                }
            }
        }
        transaction.commit().await?;
        for id in &unfinished {
            self.finish_erasing(id).await?;
        }
        self.database.scrub().await
    }

    /// Says whether the person is gone. If not, more notices are left, and their review is due.
    /// The caller has locked all around the person, and scrubs the database in the end.
    pub(super) async fn erase_in(&self, transaction: &Transaction, id: &PersonId) -> Result<bool> {
        debug_assert!(PERSON.is_held(transaction, id));
        for watch in watches::of_person(transaction, id).await? {
            end_watch(transaction, &self.ledger, &watch, self.clock.now()).await?;
        }
        if history::delete_some(transaction, id, None, NOTICES_PER_COMMIT).await?
            < NOTICES_PER_COMMIT
        {
            return retention::delete_person(transaction, id).await.map(|()| true);
        }
        // After a crash, the review finds them with no watch.
        people::set_review_at(transaction, id, self.clock.now()).await.map(|()| false)
    }

    async fn finish_erasing(&self, id: &PersonId) -> Result<()> {
        loop {
            self.delete_history(id, None).await?;
            let transaction = self.database.write().await?;
            let is_gone = locking::around(&transaction, id, &[]).await?.is_none()
                || self.erase_in(&transaction, id).await?;
            transaction.commit().await?;
            if is_gone {
                return Ok(());
            }
        }
    }

    /// Deletes all the notices of a person, or of one of their watches.
    pub(super) async fn delete_history(
        &self,
        id: &PersonId,
        watch: Option<&WatchId>,
    ) -> Result<()> {
        let mut deleted = NOTICES_PER_COMMIT;
        while deleted == NOTICES_PER_COMMIT {
            let transaction = self.database.write().await?;
            deleted = match locking::person(&transaction, id).await? {
                Some(_) => {
                    history::delete_some(&transaction, id, watch, NOTICES_PER_COMMIT).await?
                }
                None => 0,
            };
            transaction.commit().await?;
        }
        Ok(())
    }
}
