//! What a host, an assistant or a person does with notices directly, each in a transaction of its own.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_db::{Database, Result, Transaction};

use crate::{
    ledger::{self, Ledger, Told},
    model::{
        direct::{DirectNotice, DirectRequest},
        error::Error,
        ids::{MessageId, NoticeId, WatchId},
        notice::Notice,
        paging::Paging,
        person::PersonId,
        watch::Author,
    },
    store::{
        checks,
        deadlocks::despite_deadlocks,
        deliveries,
        listings::{self, Listing},
        locking,
        locks::SUBSCRIPTION,
        watches,
    },
};

#[derive(Clone)]
pub struct Notices {
    pub database: Arc<Database>,
    pub ledger: Ledger,
}

impl Notices {
    /// The same key for the same person is the same notice.
    pub async fn tell(
        &self,
        person: &PersonId,
        key: &str,
        author: Author,
        notice: DirectNotice,
    ) -> Result<NoticeId, Error> {
        let request = DirectRequest::new(person, key, author, notice)?;
        let transaction = self.database.write().await?;
        locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
        let id = ledger::add_direct(&self.ledger, &transaction, request).await?;
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn find(&self, id: NoticeId) -> Result<Notice, Error> {
        listings::find(&self.database, id).await?.ok_or(Error::NoSuchNotice)
    }

    /// Another person's is as good as missing.
    pub async fn find_own(&self, person: &PersonId, id: NoticeId) -> Result<Notice, Error> {
        Some(self.find(id).await?).filter(|it| it.person.id == *person).ok_or(Error::NoSuchNotice)
    }

    pub async fn history(
        &self,
        person: &PersonId,
        since: Option<Timestamp>,
        paging: Paging,
    ) -> Result<Listing> {
        listings::history(&self.database, person, since.unwrap_or_default(), paging).await
    }

    pub fn told(&self, notice: &Notice) -> Told {
        Told::of(notice, &self.ledger.profiles, self.ledger.clock.now())
    }

    pub async fn cancel(&self, id: NoticeId) -> Result<(), Error> {
        let transaction = self.database.write().await?;
        ledger::cancel_direct(
            &transaction,
            &lock(&transaction, id).await?,
            self.ledger.clock.now(),
        )
        .await?;
        Ok(transaction.commit().await?)
    }

    /// `choice` counts from 0. Says whether that answer stands.
    pub async fn answer(&self, id: NoticeId, choice: usize) -> Result<bool, Error> {
        let transaction = self.database.write().await?;
        let notice = lock(&transaction, id).await?;
        let stands = ledger::answers::take(&self.ledger, &transaction, &notice, choice).await?;
        transaction.commit().await?;
        if let Some(watch) = notice.watch.filter(|_| stands) {
            self.hurry_check(&watch).await?;
        }
        Ok(stands)
    }

    /// A task's next check passes the answer on, with or without this.
    async fn hurry_check(&self, watch: &WatchId) -> Result<()> {
        let Some(watch) = watches::find(&self.database, watch).await? else { return Ok(()) };
        let Some(subscription) = &watch.subscription_id else { return Ok(()) };
        let transaction = self.database.write().await?;
        SUBSCRIPTION.take(&transaction, [subscription]).await?;
        checks::queue(&transaction, &watch.topic.source, subscription, self.ledger.clock.now())
            .await?;
        transaction.commit().await
    }

    pub async fn send_test(&self, person: &PersonId) -> Result<(), Error> {
        let transaction = self.database.write().await?;
        locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
        self.ledger.add_test(&transaction, person).await?;
        Ok(transaction.commit().await?)
    }

    /// Marks each notice that the message told.
    pub async fn mark_seen(&self, message: &MessageId) -> Result<()> {
        despite_deadlocks(|| self.try_to_mark_seen(message)).await
    }

    async fn try_to_mark_seen(&self, message: &MessageId) -> Result<()> {
        let transaction = self.database.write().await?;
        let told = deliveries::notices_told_by(&transaction, message).await?;
        locking::notices(&transaction, &told, &[]).await?;
        for notice in told {
            self.ledger.mark_seen(&transaction, notice).await?;
        }
        transaction.commit().await
    }
}

async fn lock(transaction: &Transaction, id: NoticeId) -> Result<Notice, Error> {
    locking::notices(transaction, &[id], &[]).await?;
    listings::find(transaction, id).await?.ok_or(Error::NoSuchNotice)
}
