//! The ways in which a watch ends, and undoing a stop.

use jiff::Timestamp;
use lasthop_db::{Transaction, sql};

use super::{Watch, WatchState};
use crate::{
    contacts,
    deliveries::{self, Missed, Terms},
    error::{Result, invalid},
    followups::endings,
    notices,
    subscriptions::{self, Interest},
    watcher::Watcher,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoppedBy {
    /// On their own page, where they can undo it.
    Person,
    /// A host, an assistant or an operator.
    Program,
}

impl Watcher {
    pub async fn stop_watch(&self, id: &str) -> Result<()> {
        self.stop_watch_for(id, StoppedBy::Program).await
    }

    pub async fn stop_watch_for(&self, id: &str, by: StoppedBy) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let watch = Watch::find(&transaction, id).await?;
        if watch.state == WatchState::Done && by == StoppedBy::Person {
            return Ok(());
        }
        // Its own token goes with its subscription, and the config's must not take the place of that.
        let has_own_token = sql("SELECT id FROM subscriptions WHERE id = $1 AND token IS NOT NULL");
        let has_own_token =
            has_own_token.bind(watch.subscription_id.as_ref()).exists(&transaction).await?;
        self.end_watch(&transaction, &watch).await?;
        sql("UPDATE watches SET stopped_at = $1, is_resumable = $2 WHERE id = $3")
            .bind(watch.stopped_at.or((watch.state != WatchState::Done).then_some(now)))
            .bind(by == StoppedBy::Person && watch.subscription_id.is_some() && !has_own_token)
            .bind(id)
            .run(&transaction)
            .await?;
        // Stopping it early must not keep the person for longer than its own end would have.
        let source = self.sources.get(watch.topic.source.as_str());
        if source.is_some_and(|source| source.profile.rules.can_end_a_watch()) {
            endings::review_at(&transaction, &watch.person, now + endings::UNUSED_FOR).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn resume_watch(&self, id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        self.resume_in(&transaction, &Watch::find(&transaction, id).await?).await?;
        Ok(transaction.commit().await?)
    }

    /// It starts like a new watch, but keeps its notices, so that none is told twice.
    pub async fn resume_in(&self, transaction: &Transaction, watch: &Watch) -> Result<()> {
        if watch.state != WatchState::Done {
            return Ok(());
        }
        let all = super::of_person(transaction, &watch.person).await?;
        if !watch.is_resumable || watch.is_replaced_among(&all) {
            return invalid("this watch cannot be started again");
        }
        let interest = Interest::new(self.source(&watch.topic.source)?, &watch.topic, None);
        let subscription_id = match subscriptions::id_of(transaction, &interest).await? {
            Some(id) => id,
            None => self.add_subscription(transaction, &interest).await?,
        };
        let resumed = sql("UPDATE watches SET state = 'pending', way = NULL, subscription_id = $1, created_at = $2,
                 stopped_at = NULL, is_resumable = 0, refused_since = NULL
             WHERE id = $3 RETURNING *")
            .bind(subscription_id)
            .bind(self.clock.now())
            .bind(&watch.id)
            .one(transaction, Watch::read)
            .await?;
        self.check_now(transaction, &resumed).await?;

        let standing = notices::standing(transaction, &watch.person, self.clock.now()).await?;
        for notice in standing.iter().filter(|it| it.watch_id.as_ref() == Some(&watch.id)) {
            for contact in contacts::active_of(transaction, &watch.person).await? {
                let terms = Terms { missed: Missed::SendAgain, ..Terms::default() };
                self.queue(transaction, notice, &contact, terms).await?;
            }
        }
        Ok(())
    }

    /// Nothing more is sent for it, not even what is queued.
    pub async fn end_watch(
        &self,
        transaction: &Transaction,
        watch: &Watch,
    ) -> lasthop_db::Result<()> {
        self.leave_subscription(transaction, watch, None).await?;
        for notice in
            deliveries::cancel(transaction, &watch.id, None, "the watch was stopped").await?
        {
            self.settle(transaction, notice).await?;
        }
        Ok(())
    }

    /// What it waited for has come about, and is still to be told.
    pub async fn finish_watch(
        &self,
        transaction: &Transaction,
        watch: &Watch,
    ) -> lasthop_db::Result<()> {
        self.leave_subscription(transaction, watch, Some(self.clock.now())).await
    }

    async fn leave_subscription(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        finished_at: Option<Timestamp>,
    ) -> lasthop_db::Result<()> {
        sql("UPDATE watches SET state = 'done', reason = NULL, subscription_id = NULL,
                 ends_at = NULL, failing_since = NULL, finished_at = $2
             WHERE id = $1")
        .bind(&watch.id)
        .bind(finished_at)
        .run(transaction)
        .await?;
        // The check unsubscribes if this was the last watch to leave.
        self.check_now(transaction, watch).await
    }
}
