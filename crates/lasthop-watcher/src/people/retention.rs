//! A watch ends by itself some time after its case is over, and its person is erased once nothing
//! needs them.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result};

use super::handle::People;
use crate::{
    model::{confirmation, person::UNUSED_FOR, ticket},
    store::{confirmations, people, retention, tickets},
    watching::end_watch,
};

/// How long a watch's end waits for a source that is down, or for a delivery that is held.
const END_WAITS_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl People {
    /// Ends up to `most` watches, and says how many.
    pub async fn end_due_watches(&self, now: Timestamp, most: u32) -> Result<usize> {
        let overdue = now - END_WAITS_FOR;
        if retention::watches_that_are_over(&self.database, now, overdue, most).await?.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let over = retention::watches_that_are_over(&transaction, now, overdue, most).await?;
        for watch in &over {
            end_watch(&transaction, &self.ledger, watch, self.clock.now()).await?;
            retention::clear_watch(&transaction, &watch.id).await?;
            people::set_review_at(&transaction, &watch.person, now).await?;
        }
        transaction.commit().await.map(|()| over.len())
    }

    /// Looks at up to `most` people, erases those who are no longer in use, and says how many it
    /// looked at. The caller then scrubs the database.
    pub async fn review_due(&self, now: Timestamp, most: u32) -> Result<usize> {
        if retention::due_reviews(&self.database, now, most).await?.is_empty() {
            return Ok(0);
        }
        let (transaction, long_ago) = (self.database.write().await?, now - UNUSED_FOR);
        let reviews = retention::due_reviews(&transaction, now, most).await?;
        for review in &reviews {
            if retention::is_in_use(&transaction, review, long_ago).await? {
                retention::delete_watches_stopped_until(&transaction, review, long_ago).await?;
                people::set_review_at(&transaction, &review.person, now + UNUSED_FOR).await?;
            } else {
                self.erase_in(&transaction, &review.person).await?;
            }
        }
        transaction.commit().await.map(|()| reviews.len())
    }
}

/// Deletes what was kept only to refuse a repeat, and addresses that nobody confirmed or approved.
pub async fn delete_stale(database: &Database, now: Timestamp) -> Result<()> {
    let transaction = database.write().await?;
    tickets::delete_until(&transaction, now - ticket::REMEMBERED_FOR).await?;
    confirmations::delete_until(&transaction, now - confirmation::REMEMBERED_FOR).await?;
    retention::delete_pending_contacts(&transaction, now - UNUSED_FOR).await?;
    transaction.commit().await
}
