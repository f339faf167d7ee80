//! What a host or a person does with notices directly, each in a transaction of its own.

use std::sync::Arc;

use lasthop_db::{Database, Result};

use crate::{
    ledger::Ledger,
    model::{
        direct::{DirectNotice, DirectRequest},
        error::Error,
        ids::{AddressHash, MessageId, NoticeId},
        person::PersonId,
        suppression::Suppression,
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
        notice: DirectNotice,
    ) -> Result<NoticeId, Error> {
        let request = DirectRequest::new(person, key, notice)?;
        let transaction = self.database.write().await?;
        let id = self.ledger.add_direct(&transaction, request).await?;
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn send_test(&self, person: &PersonId) -> Result<(), Error> {
        let transaction = self.database.write().await?;
        self.ledger.add_test(&transaction, person).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn mark_seen(&self, message: &MessageId) -> Result<()> {
        let transaction = self.database.write().await?;
        self.ledger.mark_message_seen(&transaction, message).await?;
        transaction.commit().await
    }

    pub async fn unsubscribe(&self, address: &AddressHash) -> Result<()> {
        let (transaction, reason) = (self.database.write().await?, "the person unsubscribed");
        self.ledger.suppress(&transaction, address, Suppression::Unsubscribed, reason).await?;
        transaction.commit().await
    }

    /// Says whether the address was suppressed.
    pub async fn lift_suppression(&self, address: &AddressHash) -> Result<bool> {
        let transaction = self.database.write().await?;
        let was_suppressed = self.ledger.lift_suppression(&transaction, address).await?;
        transaction.commit().await.map(|()| was_suppressed)
    }
}
