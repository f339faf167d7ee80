//! A watch ends by itself some time after its case is over, and its person is erased once nothing
//! needs them. Whoever is locked just now is left for the next sweep.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::Result;

use super::{erasure::NOTICES_PER_COMMIT, handle::People};
use crate::{
    model::{person::UNUSED_FOR, watch::Watch},
    store::{
        deadlocks::despite_deadlocks,
        locking,
        locks::{PERSON, SUBSCRIPTION},
        people,
        purges::{self, Purge},
        retention::{self, Review},
    },
    watching::end_watch,
};

/// How long a watch's end waits for a source that is down, or for a delivery that is held.
const END_WAITS_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl People {
    /// Ends up to `most` watches, and says how many.
    pub async fn end_due_watches(&self, now: Timestamp, most: u32) -> Result<usize> {
        let overdue = now - END_WAITS_FOR;
        let due = retention::watches_that_are_over(&self.database, now, overdue, most).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let subscriptions = Vec::from_iter(due.iter().flat_map(|it| &it.subscription_id));
        SUBSCRIPTION.take_free(&transaction, subscriptions).await?;
        PERSON.take_free(&transaction, Vec::from_iter(due.iter().map(|it| &it.person))).await?;
        let mut over = retention::watches_that_are_over(&transaction, now, overdue, most).await?;
        over.retain(|Watch { person, subscription_id, .. }| {
            PERSON.is_held(&transaction, person)
                && subscription_id.iter().all(|id| SUBSCRIPTION.is_held(&transaction, id))
        });

        let mut room = NOTICES_PER_COMMIT;
        for watch in &over {
            end_watch(&transaction, &self.ledger, watch, self.clock.now()).await?;
            purges::mark_ended_watch(&transaction, &watch.id).await?;
            people::set_review_at(&transaction, &watch.person, now).await?;
            let purge = Purge { person: watch.person.clone(), watch: Some(watch.id.clone()) };
            room = purges::advance(&transaction, &purge, room).await?;
        }
        transaction.commit().await.map(|()| over.len())
    }

    /// Looks at up to `most` people, erases those who are no longer in use, and says how many it
    /// looked at. The caller then scrubs the database.
    pub async fn review_due(&self, now: Timestamp, most: u32) -> Result<usize> {
        let due = retention::due_reviews(&self.database, now, most).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let (transaction, long_ago) = (self.database.write().await?, now - UNUSED_FOR);
        PERSON.take_free(&transaction, Vec::from_iter(due.iter().map(|it| &it.person))).await?;
        let mut reviews = retention::due_reviews(&transaction, now, most).await?;
        reviews.retain(|review| PERSON.is_held(&transaction, &review.person));
        let mut unused = Vec::new();
        for review in &reviews {
            if retention::is_in_use(&transaction, review, long_ago).await? {
                // A host may still read a watch that has been stopped.
                if review.is_by_ticket {
                    purges::mark_watches_stopped_until(&transaction, &review.person, long_ago)
                        .await?;
                }
                people::set_review_at(&transaction, &review.person, now + UNUSED_FOR).await?;
            } else {
                unused.push(review);
            }
        }
        transaction.commit().await?;
        for review in unused {
            despite_deadlocks(|| self.erase_if_unused(review, now)).await?;
        }
        Ok(reviews.len())
    }

    /// An erasure needs locks that come before the person's, so it looks again under those.
    async fn erase_if_unused(&self, review: &Review, now: Timestamp) -> Result<()> {
        let (transaction, id) = (self.database.write().await?, &review.person);
        let is_unused = locking::around(&transaction, id, &[]).await?.is_some()
            && retention::is_review_due(&transaction, id, now).await?
            && !retention::is_in_use(&transaction, review, now - UNUSED_FOR).await?;
        if is_unused {
            self.erase_in(&transaction, id).await?;
        }
        transaction.commit().await
    }
}
