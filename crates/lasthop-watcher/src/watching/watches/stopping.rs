//! The ways in which a watch ends, and undoing a stop.

use jiff::Timestamp;
use lasthop_db::Transaction;

use super::{
    access,
    handle::{Watches, queue_check, queue_checks},
    locking::{is_locked, lock_person_of, lock_watch},
    lookup::find_watch,
};
use crate::{
    ledger::{Ledger, holding},
    model::{
        error::{Error, Result, invalid},
        ids::WatchId,
        person::UNUSED_FOR,
        stop::{Stop, can_resume},
        subscription::Access,
        watch::{StoppedBy, Watch, WatchState},
    },
    store::{self, deadlocks::despite_deadlocks},
    watching::subscriptions::adding,
};

impl Watches {
    pub async fn stop(&self, id: &WatchId, by: StoppedBy) -> Result<()> {
        despite_deadlocks(|| self.try_to_stop(id, by)).await
    }

    pub async fn resume(&self, id: &WatchId) -> Result<()> {
        despite_deadlocks(|| self.try_to_resume(id)).await
    }

    async fn try_to_stop(&self, id: &WatchId, by: StoppedBy) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let watch = lock_watch(&transaction, id).await?.ok_or(Error::NoSuchWatch)?;
        if Stop::is_needless(&watch, by) {
            return Ok(());
        }
        let has_own_token =
            store::tokens::exists(&transaction, watch.subscription_id.as_ref()).await?;
        let Stop { stopped_at, is_resumable } = Stop::of(&watch, by, has_own_token, now);
        end_watch(&transaction, &self.ledger, &watch, now).await?;
        store::watches::set_stopped(&transaction, id, stopped_at, is_resumable).await?;
        if watch.has_held_news && !is_resumable {
            store::held_news::delete(&transaction, &[id]).await?;
        }
        // Stopping a watch early must not keep the person for longer than its own end would have.
        let source = self.sources.get(watch.topic.source.as_str());
        if source.is_some_and(|source| source.profile.rules.can_end_a_watch()) {
            store::people::set_review_at(&transaction, &watch.person, now + UNUSED_FOR).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn try_to_resume(&self, id: &WatchId) -> Result<()> {
        let transaction = self.database.write().await?;
        let watch = &find_watch(&transaction, id).await?;
        if watch.state != WatchState::Done {
            return Ok(());
        }
        let source = self.sources.named(watch.topic.source.as_str())?;
        let access =
            access::choose(&transaction, source, (&watch.person, watch.author), None).await?;
        self.resume_in(&transaction, watch, access.clone()).await?;
        access::confirm(&transaction, source, &watch.person, &access).await?;
        Ok(transaction.commit().await?)
    }

    /// The watch starts like a new one, but keeps its notices, so that none is told twice. It locks
    /// as [`Self::add`] does.
    pub async fn resume_in(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        access: Access<'_>,
    ) -> Result<()> {
        let (source, now) = (self.sources.named(watch.topic.source.as_str())?, self.clock.now());
        let interest = adding::interest_in(source, &watch.topic, access);
        let shared = adding::lock(transaction, &interest).await?;
        let watch = &lock_person_of(transaction, watch).await?.ok_or(Error::NoSuchWatch)?;
        if watch.state != WatchState::Done {
            return Ok(());
        }
        let all = store::watches::of_person(transaction, &watch.person).await?;
        if !can_resume(watch, &all) {
            return invalid("this watch cannot be started again");
        }
        let subscription = match shared {
            Some(id) => id,
            None => adding::add(transaction, &self.vault, &interest, now).await?,
        };
        let resumed = store::watches::resume(transaction, &watch.id, &subscription, now).await?;
        holding::go_on(&self.ledger, transaction, &resumed).await?;
        queue_check(transaction, &resumed, now).await?;
        Ok(self.ledger.backfill_watch(transaction, watch).await?)
    }
}

/// Nothing more is sent for the watch, not even what is queued. The caller has locked its
/// subscription and its person, and read it after that.
pub async fn end_watch(
    transaction: &Transaction,
    ledger: &Ledger,
    watch: &Watch,
    now: Timestamp,
) -> lasthop_db::Result<()> {
    debug_assert!(is_locked(transaction, watch));
    store::watches::set_done(transaction, &[&watch.id], None).await?;
    if watch.has_held_news {
        store::held_news::set_release_at(transaction, &watch.id, None).await?;
    }
    // The check unsubscribes if this was the subscription's last watch.
    queue_check(transaction, watch, now).await?;
    ledger.cancel_watch(transaction, &watch.id).await
}

/// What the watches waited for has come about, and is still to be told. Locked as for [`end_watch`].
pub async fn finish_watches(
    transaction: &Transaction,
    watches: &[&Watch],
    now: Timestamp,
) -> lasthop_db::Result<()> {
    debug_assert!(watches.iter().all(|watch| is_locked(transaction, watch)));
    let ids = Vec::from_iter(watches.iter().map(|watch| &watch.id));
    store::watches::set_done(transaction, &ids, Some(now)).await?;
    queue_checks(transaction, watches, now).await
}
