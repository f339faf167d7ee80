//! Pauses a watch, and lets it go on. It keeps its baseline and its place in a feed.

use super::{
    handle::{Watches, queue_check},
    locking::lock_watch,
    lookup::find_watch,
    making::await_check,
    service::Served,
    stopping::finish_watches,
};
use crate::{
    ledger::holding,
    model::{
        error::{Error, Result, invalid},
        ids::WatchId,
        watch::{Watch, WatchState},
    },
    store::{self, deadlocks::despite_deadlocks},
};

const HAS_ENDED: &str = "this watch has ended: make a new one";

impl Watches {
    pub async fn pause(&self, id: &WatchId) -> Result<Watch> {
        despite_deadlocks(|| self.try_to_pause(id)).await?;
        find_watch(&self.database, id).await
    }

    /// What has happened meanwhile is told in one notice.
    pub async fn unpause(&self, id: &WatchId, served: Served) -> Result<Watch> {
        despite_deadlocks(|| self.try_to_unpause(id)).await?;
        let watch = find_watch(&self.database, id).await?;
        if served == Served::Nowhere {
            Ok(watch)
        } else {
            await_check(&self.database, watch, None).await
        }
    }

    async fn try_to_pause(&self, id: &WatchId) -> Result<()> {
        let transaction = self.database.write().await?;
        let watch = lock_watch(&transaction, id).await?.ok_or(Error::NoSuchWatch)?;
        if watch.subscription_id.is_none() {
            return invalid(HAS_ENDED);
        }
        store::watches::pause(&transaction, id).await?;
        store::held_news::set_release_at(&transaction, id, None).await?;
        Ok(transaction.commit().await?)
    }

    async fn try_to_unpause(&self, id: &WatchId) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let watch = lock_watch(&transaction, id).await?.ok_or(Error::NoSuchWatch)?;
        match watch.state {
            WatchState::Paused => {}
            WatchState::Done if watch.finished_at.is_none() => return invalid(HAS_ENDED),
            _ => return Ok(()),
        }
        // A tool's or a task's watch starts like a new one, so it gets the next reading even if no other does.
        let way = watch.way.filter(|_| watch.topic.target.event().is_some());
        let watch = store::watches::unpause(&transaction, id, way).await?;
        if holding::go_on(&self.ledger, &transaction, &watch).await? && watch.terms.once {
            finish_watches(&transaction, &[&watch], now).await?;
        } else {
            queue_check(&transaction, &watch, now).await?;
        }
        Ok(transaction.commit().await?)
    }
}
