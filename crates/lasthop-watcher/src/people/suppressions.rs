//! Stops sending to an address, and starts again, each in a transaction of its own.

use std::{slice, sync::Arc};

use lasthop_channels::Outcome;
use lasthop_db::{Database, Result};

use crate::{
    ledger::Ledger,
    model::{
        ids::{AddressHash, MessageId},
        suppression::Suppression,
    },
    store::{bounces, locking},
};

#[derive(Clone)]
pub struct Suppressions {
    pub database: Arc<Database>,
    pub ledger: Ledger,
}

impl Suppressions {
    pub async fn unsubscribe(&self, address: &AddressHash) -> Result<()> {
        let (transaction, reason) = (self.database.write().await?, "the person unsubscribed");
        locking::addresses(&transaction, slice::from_ref(address), &[]).await?;
        self.ledger.suppress(&transaction, address, Suppression::Unsubscribed, reason).await?;
        transaction.commit().await
    }

    /// For a service's word that a message which it had accepted did not arrive.
    pub async fn report_undelivered(&self, message: &MessageId, outcome: &Outcome) -> Result<()> {
        let transaction = self.database.write().await?;
        let recipients = bounces::recipients_of(&transaction, message).await?;
        let (notices, addresses): (Vec<_>, Vec<_>) =
            recipients.into_iter().map(|it| (it.notice, it.hash)).unzip();
        locking::notices(&transaction, &notices, &addresses).await?;
        bounces::fail_deliveries(&transaction, message, outcome.reason().unwrap_or_default())
            .await?;
        if let Some(((suppression, reason), address)) =
            Suppression::after(outcome).zip(addresses.first())
        {
            self.ledger.suppress(&transaction, address, suppression, reason).await?;
        }
        self.ledger.settle_all(&transaction, notices).await?;
        transaction.commit().await
    }

    /// Says whether the address was suppressed.
    pub async fn lift(&self, address: &AddressHash) -> Result<bool> {
        let transaction = self.database.write().await?;
        locking::addresses(&transaction, slice::from_ref(address), &[]).await?;
        let was_suppressed = self.ledger.lift_suppression(&transaction, address).await?;
        transaction.commit().await.map(|()| was_suppressed)
    }
}
