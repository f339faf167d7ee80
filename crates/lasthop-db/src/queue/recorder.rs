//! Records in one transaction all the attempts that have ended, and claims the next jobs in it.

use std::{collections::BTreeMap, iter, sync::Arc, time::Duration};

use tokio::{sync::mpsc::Receiver, time::Instant};

use super::{
    claims::Claims,
    job::Next,
    leases::IfLocked,
    records,
    shared::{Shared, ToRecord},
    work::Work,
};
use crate::{error::Result, gathering::gather, transactions::Transaction};

pub(super) const LARGEST_BATCH: usize = 128;
/// How long an attempt that has ended waits for the others in flight, to share their commit.
const LONGEST_GATHERING: Duration = Duration::from_millis(5);

pub(super) async fn run<W: Work>(
    shared: Arc<Shared<W>>,
    mut waiting: Receiver<ToRecord<W::Report>>,
) {
    let mut batch = Vec::new();
    while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
        let is_all = |size| size >= shared.flights.count();
        let until = Instant::now() + LONGEST_GATHERING;
        gather(&mut waiting, &mut batch, LARGEST_BATCH, is_all, until).await;
        let turn = shared.database.write().await;
        // Whatever has ended during the wait for that turn comes along.
        let room = LARGEST_BATCH - batch.len();
        batch.extend(iter::from_fn(|| waiting.try_recv().ok()).take(room));
        let outcome = match turn {
            Ok(transaction) => record_and_claim(&shared, transaction, &batch).await,
            Err(error) => Err(error),
        };
        match outcome {
            Ok(nexts) => {
                for ((_, answer), next) in batch.drain(..).zip(nexts) {
                    let _ = answer.send(next.is_some());
                }
            }
            Err(error) => {
                tracing::debug!(queue = W::QUEUE.0, %error, "a batch failed: recording one by one");
                batch.clear();
            }
        }
    }
}

async fn record_and_claim<W: Work>(
    shared: &Arc<Shared<W>>,
    transaction: Transaction,
    batch: &[ToRecord<W::Report>],
) -> Result<Vec<Option<Next>>> {
    let Shared { work, clock, .. } = &**shared;
    let ended = Vec::from_iter(batch.iter().map(|(ended, _)| &**ended));
    let nexts = records::record(work, &transaction, &ended, IfLocked::Skip, clock).await?;

    let mut claims = Claims::new(shared);
    // The worker has a timer to set.
    claims.needs_a_look = nexts.iter().any(|it| matches!(it, Some(Next::Retry(_) | Next::Wait(_))));
    let lanes = BTreeMap::from_iter(ended.iter().map(|ended| (&ended.lane.name, &ended.lane)));
    for lane in lanes.into_values() {
        claims.fill(&transaction, lane).await?;
    }
    transaction.commit().await?;
    claims.start();
    Ok(nexts)
}
