//! Locks what a change to one watch needs: its subscription, and then its person.

use lasthop_db::{Result, Transaction};

use crate::{
    model::{ids::WatchId, watch::Watch},
    store::{
        self,
        locks::{PERSON, SUBSCRIPTION},
    },
};

/// Gives the watch as it is then.
pub async fn lock_watch(transaction: &Transaction, id: &WatchId) -> Result<Option<Watch>> {
    let Some(watch) = store::watches::find(transaction, id).await? else { return Ok(None) };
    SUBSCRIPTION.take(transaction, &watch.subscription_id).await?;
    lock_person_of(transaction, &watch).await
}

/// Gives the watch as it is then. It may have been resumed or merged since it was read.
pub async fn lock_person_of(transaction: &Transaction, read: &Watch) -> Result<Option<Watch>> {
    PERSON.take(transaction, [&read.person]).await?;
    loop {
        match store::watches::find(transaction, &read.id).await? {
            Some(watch) if !is_locked(transaction, &watch) => {
                SUBSCRIPTION.take_late(transaction, &watch.subscription_id).await?;
                PERSON.take_late(transaction, [&watch.person]).await?;
            }
            found => return Ok(found),
        }
    }
}

pub fn is_locked(transaction: &Transaction, watch: &Watch) -> bool {
    watch.subscription_id.iter().all(|id| SUBSCRIPTION.is_held(transaction, id))
        && PERSON.is_held(transaction, &watch.person)
}
