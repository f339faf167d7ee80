//! What a host or a person does with notices directly, each in a transaction of its own.

use std::sync::Arc;

use lasthop_db::{Database, Result};

use crate::{
    ledger::Ledger,
    model::{
        direct::{DirectNotice, DirectRequest},
        error::Error,
        ids::{MessageId, NoticeId},
        person::PersonId,
    },
    store::{deadlocks::despite_deadlocks, deliveries, locking},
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
        notice: DirectNotice,
    ) -> Result<NoticeId, Error> {
        let request = DirectRequest::new(person, key, notice)?;
        let transaction = self.database.write().await?;
        locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
        let id = self.ledger.add_direct(&transaction, request).await?;
        transaction.commit().await?;
        Ok(id)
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
