//! Stops sending to an address, and starts again, each in a transaction of its own.

use std::{slice, sync::Arc};

use lasthop_db::{Database, Result};

use crate::{
    ledger::Ledger,
    model::{ids::AddressHash, suppression::Suppression},
    store::locking,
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

    /// Says whether the address was suppressed.
    pub async fn lift(&self, address: &AddressHash) -> Result<bool> {
        let transaction = self.database.write().await?;
        locking::addresses(&transaction, slice::from_ref(address), &[]).await?;
        let was_suppressed = self.ledger.lift_suppression(&transaction, address).await?;
        transaction.commit().await.map(|()| was_suppressed)
    }
}
