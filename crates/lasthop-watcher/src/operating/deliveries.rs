//! Listing deliveries, and retrying or cancelling one or many.

use std::sync::Arc;

use lasthop_db::{Database, Result, Transaction};

use crate::{
    ledger::Ledger,
    model::selection::{Act, Acted, Change, DeliveryId, Listed, Selection},
    store::{locking, queues, selections},
};

/// How many are changed in one transaction, so that sending goes on in between.
const BATCH_SIZE: u32 = 200;

#[derive(Clone)]
pub struct Deliveries {
    pub database: Arc<Database>,
    pub ledger: Ledger,
}

impl Deliveries {
    /// The newest first.
    pub async fn list(&self, selection: &Selection, most: u32) -> Result<Vec<Listed>> {
        selections::page(&self.database, selection, None, most).await
    }

    /// On those of `ids` that are in the selection, or with no ids on all of it.
    pub async fn act(&self, selection: Selection, ids: Vec<DeliveryId>, act: Act) -> Result<Acted> {
        let mut acted = Acted::default();
        if ids.is_empty() {
            self.act_on_all(&selection, act, &mut acted).await?;
        }
        for id in ids {
            if selections::find(&self.database, &selection, &id).await?.is_none() {
                acted.leave("there is no such delivery");
            }
            self.act_on_all(&selection.narrowed_to(id), act, &mut acted).await?;
        }
        tracing::info!(%act, deliveries = acted.changed, "an operator has acted");
        Ok(acted)
    }

    async fn act_on_all(&self, selection: &Selection, act: Act, acted: &mut Acted) -> Result<()> {
        let mut last = None;
        loop {
            // Found outside the transaction, since that may take a long scan.
            let found =
                selections::page(&self.database, selection, last.as_ref(), BATCH_SIZE).await?;
            let Some(oldest) = found.last() else { return Ok(()) };
            last = Some(oldest.id.clone());
            let mut left = Vec::from_iter(found.iter().map(|delivery| delivery.notice));
            while !left.is_empty() {
                let transaction = self.database.write().await?;
                let locked = locking::next_notices(&transaction, &mut left).await?;
                for Listed { id, notice, .. } in &found {
                    if locked.contains(notice) {
                        self.act_on(&transaction, selection, id, act, acted).await?;
                    }
                }
                transaction.commit().await?;
            }
        }
    }

    /// Reads the delivery again, now that its person is locked.
    async fn act_on(
        &self,
        transaction: &Transaction,
        selection: &Selection,
        id: &DeliveryId,
        act: Act,
        acted: &mut Acted,
    ) -> Result<()> {
        let Some(delivery) = selections::find(transaction, selection, id).await? else {
            return Ok(());
        };
        match delivery.change_for(act) {
            Err(reason) => acted.leave(reason),
            Ok(change) => {
                self.apply(transaction, &delivery, change).await?;
                acted.changed += 1;
            }
        }
        Ok(())
    }

    async fn apply(
        &self,
        transaction: &Transaction,
        delivery: &Listed,
        change: Change<'_>,
    ) -> Result<()> {
        match change {
            Change::Requeue { lane } => {
                let (Listed { id, thread, .. }, now) = (delivery, self.ledger.clock.now());
                queues::DELIVERIES.add(transaction, lane, thread.as_str(), now).await?;
                selections::requeue(transaction, id, delivery.due_at_if_retried(now)).await?;
            }
            Change::Cancel => {
                selections::cancel(transaction, delivery, "an operator cancelled it").await?
            }
        }
        self.ledger.settle(transaction, delivery.notice).await
    }
}
