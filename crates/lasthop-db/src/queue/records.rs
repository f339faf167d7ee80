//! Records attempts that have ended and releases their jobs, in the caller's transaction.

use jiff::Timestamp;

use super::{
    faults::catch_panic,
    job::{Job, Next},
    leases::IfLocked,
    shared::Ended,
    work::Work,
};
use crate::{error::Result, time::Clock, transactions::Transaction};

/// Gives what became of each job. `None` if it was passed over: its lease is another worker's now,
/// or something that it needs is locked.
pub(super) async fn record<W: Work>(
    work: &W,
    transaction: &Transaction,
    batch: &[&Ended<W::Report>],
    if_locked: IfLocked,
    clock: &Clock,
) -> Result<Vec<Option<Next>>> {
    let recording = async {
        let places = lock(work, transaction, batch, if_locked).await?;
        let mut outcomes = vec![None; batch.len()];
        if !places.is_empty() {
            let held = Vec::from_iter(places.iter().map(|&place| batch[place]));
            let nexts = write(work, transaction, &held, clock.now()).await?;
            places.into_iter().zip(nexts).for_each(|(place, next)| outcomes[place] = Some(next));
        }
        Ok(outcomes)
    };
    catch_panic(Box::pin(recording)).await.flatten()
}

/// Takes the work's locks and then the jobs' rows. Gives the places of those that have all.
async fn lock<W: Work>(
    work: &W,
    transaction: &Transaction,
    batch: &[&Ended<W::Report>],
    if_locked: IfLocked,
) -> Result<Vec<usize>> {
    let (reports, mut places) = (reports(batch), Vec::from_iter(0..batch.len()));
    match if_locked {
        IfLocked::Wait => work.lock(transaction, &reports).await?,
        IfLocked::Skip => {
            let has_locks = work.lock_free(transaction, &reports).await?;
            places.retain(|&place| has_locks[place]);
        }
    }
    let jobs = Vec::from_iter(places.iter().map(|&place| &batch[place].job));
    let is_held = W::QUEUE.fence(transaction, &jobs, if_locked).await?;
    Ok(places.into_iter().zip(is_held).filter_map(|(place, held)| held.then_some(place)).collect())
}

async fn write<W: Work>(
    work: &W,
    transaction: &Transaction,
    batch: &[&Ended<W::Report>],
    now: Timestamp,
) -> Result<Vec<Next>> {
    let mut nexts = work.record_all(transaction, &reports(batch), now).await?;
    assert_eq!(nexts.len(), batch.len(), "`record_all` answers for each job");
    let mut ends = Vec::with_capacity(batch.len());
    for (ended, next) in batch.iter().zip(&mut nexts) {
        if ended.is_stale && *next == Next::Done {
            *next = Next::Continue;
        }
        ends.push((&ended.job, *next));
    }
    W::QUEUE.release(transaction, &ends, now).await?;
    Ok(nexts)
}

fn reports<'a, Report>(batch: &[&'a Ended<Report>]) -> Vec<(&'a Job, &'a Report)> {
    batch.iter().map(|ended| (&ended.job, &*ended.report)).collect()
}
