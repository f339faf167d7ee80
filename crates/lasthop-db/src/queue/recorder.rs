//! Records in one transaction all the attempts that have ended, and claims the next jobs in it.

use std::{collections::BTreeMap, iter, sync::Arc};

use tokio::sync::mpsc::UnboundedReceiver;

use super::{
    claims::Claims,
    job::Next,
    leases::IfLocked,
    records,
    shared::{Shared, ToRecord},
    work::Work,
};
use crate::{error::Result, transactions::Transaction};

const LARGEST_BATCH: usize = 256;

pub(super) async fn run<W: Work>(
    shared: Arc<Shared<W>>,
    mut waiting: UnboundedReceiver<ToRecord<W::Report>>,
) {
    while let Some(first) = waiting.recv().await {
        let turn = shared.database.write().await;
        // Whatever has ended during the wait for that turn comes along.
        let batch = iter::once(first).chain(iter::from_fn(|| waiting.try_recv().ok()));
        let batch = Vec::from_iter(batch.take(LARGEST_BATCH));
        let outcome = match turn {
            Ok(transaction) => record_and_claim(&shared, transaction, &batch).await,
            Err(error) => Err(error),
        };
        match outcome {
            Ok(nexts) => {
                for ((_, answer), next) in batch.into_iter().zip(nexts) {
                    let _ = answer.send(next.is_some());
                }
            }
            Err(error) => {
                tracing::debug!(queue = W::QUEUE.0, %error, "a batch failed: recording one by one");
            }
        }
    }
}

async fn record_and_claim<W: Work>(
    shared: &Arc<Shared<W>>,
    transaction: Transaction,
    batch: &[ToRecord<W::Report>],
) -> Result<Vec<Option<Next>>> {
    let Shared { work, clock, flights, .. } = &**shared;
    let ended = Vec::from_iter(batch.iter().map(|(ended, _)| &**ended));
    let nexts = records::record(work, &transaction, &ended, IfLocked::Skip, clock).await?;

    // The worker need not look unless it has a timer to set, or a lane could not be filled here.
    let mut needs_a_look =
        nexts.iter().any(|it| matches!(it, Some(Next::Retry(_) | Next::Wait(_))));
    let lanes = BTreeMap::from_iter(ended.iter().map(|ended| (&ended.lane.name, &ended.lane)));
    let mut claims = Claims::new(shared);
    for lane in lanes.into_values() {
        needs_a_look |= !claims.fill(&transaction, lane).await?;
    }
    transaction.commit().await?;
    claims.start();
    if needs_a_look {
        flights.look_again.notify_one();
    }
    Ok(nexts)
}
