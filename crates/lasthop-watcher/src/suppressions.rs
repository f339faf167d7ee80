//! Addresses that nothing is sent to. A suppression is of the address, by its hash, so it holds
//! for every person who has that address, now or later.

use lasthop_db::{Reader, Result, Transaction, sql};
use serde::Serialize;

use crate::{
    contacts::ContactState,
    deliveries::{self, DeliveryState, Missed},
    watcher::Watcher,
};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Suppression {
    Dead,
    Unsubscribed,
}

#[derive(Serialize)]
pub struct Suppressed {
    pub state: ContactState,
    pub reason: Option<String>,
}

pub async fn find(reader: &Reader, identity: &str) -> Result<Option<Suppressed>> {
    sql("SELECT state, reason FROM suppressions WHERE identity = $1")
        .bind(identity)
        .optional(reader, |row| {
            Ok(Suppressed { state: row.parse("state")?, reason: row.optional("reason")? })
        })
        .await
}

/// Says whether there was one.
pub async fn remove(transaction: &Transaction, identity: &str) -> Result<bool> {
    Ok(sql("DELETE FROM suppressions WHERE identity = $1").bind(identity).run(transaction).await?
        == 1)
}

impl Watcher {
    /// Also ends what is queued for the address. The person's own word outranks a relay's.
    pub async fn suppress(
        &self,
        transaction: &Transaction,
        identity: &str,
        suppression: Suppression,
        reason: &str,
    ) -> Result<()> {
        sql("INSERT INTO suppressions (identity, state, reason) VALUES ($1, $2, $3)
             ON CONFLICT (identity) DO UPDATE SET state = $2, reason = $3 WHERE $2 = 'unsubscribed'")
        .bind(identity)
        .bind(suppression.to_string())
        .bind(reason)
        .run(transaction)
        .await?;
        let state = match suppression {
            Suppression::Dead => DeliveryState::Failed,
            Suppression::Unsubscribed => DeliveryState::Cancelled,
        };
        for notice in deliveries::end_all_to(transaction, identity, state, reason).await? {
            self.settle(transaction, notice).await?;
        }
        Ok(())
    }

    pub async fn unsubscribe(&self, identity: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        self.suppress(&transaction, identity, Suppression::Unsubscribed, "the person unsubscribed")
            .await?;
        transaction.commit().await
    }

    /// Says whether the address was suppressed. It gets the notices that stand and that it missed.
    pub async fn lift_suppression(&self, identity: &str) -> Result<bool> {
        let transaction = self.database.write().await?;
        let was_suppressed = remove(&transaction, identity).await?;
        if was_suppressed {
            self.catch_up_all(&transaction, identity, Missed::SendAgain).await?;
        }
        transaction.commit().await.map(|()| was_suppressed)
    }
}
