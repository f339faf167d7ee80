//! The line before a command. Each run takes all who are waiting, so batches grow with the load.
//! A lone caller waits for nobody.

use std::{slice, sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::Instant,
};

use super::batch::{Batch, IfHeld};
use crate::{
    error::{Error, Result},
    gathering::gather,
    queue::catch_panic,
};

/// Most locks are free again by the next run, which costs less than a run alone.
const TRIES_IN_A_BATCH: usize = 2;
/// Items that wait for a frozen node's rows must not take up every connection.
const MOST_ALONE: usize = 4;
const LONGEST_GATHERING: Duration = Duration::from_millis(10);

pub struct Batches<B: Batch> {
    batch: Arc<B>,
    line: mpsc::Sender<(B::Item, oneshot::Sender<Outcome<B>>)>,
    alone: Semaphore,
}

enum Outcome<B: Batch> {
    Ended(Result<B::Answer>),
    Skipped(B::Item),
    /// The fault may be another item's, or a row that the batch would not wait for.
    FailedWithOthers(B::Item),
}

impl<B: Batch> Batches<B> {
    /// Its task ends when it is dropped.
    pub fn spawn(batch: B) -> Self {
        let (batch, (line, waiting)) = (Arc::new(batch), mpsc::channel(B::MOST));
        tokio::spawn(serve(batch.clone(), waiting));
        Self { batch, line, alone: Semaphore::new(MOST_ALONE) }
    }

    /// Waits for room in the line, and then for the item's answer.
    pub async fn submit(&self, mut item: B::Item) -> Result<B::Answer> {
        for _ in 0..TRIES_IN_A_BATCH {
            let (reply, outcome) = oneshot::channel();
            self.line.send((item, reply)).await.map_err(|_| Error::Closed)?;
            match outcome.await.map_err(|_| Error::Closed)? {
                Outcome::Ended(answer) => return answer,
                Outcome::Skipped(skipped) => item = skipped,
                Outcome::FailedWithOthers(item) => return self.run_alone(item).await,
            }
        }
        self.run_alone(item).await
    }

    async fn run_alone(&self, item: B::Item) -> Result<B::Answer> {
        let _permit = self.alone.acquire().await.map_err(|_| Error::Closed)?;
        let run = Box::pin(self.batch.run(slice::from_ref(&item), IfHeld::Wait));
        catch_panic(run).await??.pop().flatten().ok_or(Error::Busy)
    }
}

async fn serve<B: Batch>(
    batch: Arc<B>,
    mut line: mpsc::Receiver<(B::Item, oneshot::Sender<Outcome<B>>)>,
) {
    let (mut waiting, mut expected, mut until) = (Vec::new(), 0, Instant::now());
    while line.recv_many(&mut waiting, B::MOST).await > 0 {
        gather(&mut line, &mut waiting, B::MOST, |size| size >= expected, until).await;
        let began = Instant::now();
        let (items, replies): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
        let outcomes: Vec<_> = match catch_panic(batch.run(&items, IfHeld::Skip)).await.flatten() {
            Ok(answers) => {
                let outcome = |(item, answer): (_, Option<_>)| {
                    answer.map_or(Outcome::Skipped(item), |answer| Outcome::Ended(Ok(answer)))
                };
                items.into_iter().zip(answers).map(outcome).collect()
            }
            Err(Error::Held) => items.into_iter().map(Outcome::FailedWithOthers).collect(),
            Err(error) if items.len() > 1 && may_be_one_items_fault(&error) => {
                items.into_iter().map(Outcome::FailedWithOthers).collect()
            }
            Err(error) => items.iter().map(|_| Outcome::Ended(Err(error.clone()))).collect(),
        };
        // In a burst, those who get their answers now come straight back with more.
        expected = replies.len() + line.len();
        until = Instant::now() + (began.elapsed() / 2).min(LONGEST_GATHERING);
        for (reply, outcome) in replies.into_iter().zip(outcomes) {
            // A caller who has gone away needs no answer.
            let _ = reply.send(outcome);
        }
    }
}

/// Any other fault is the whole database's, and each item alone would only meet it again.
fn may_be_one_items_fault(error: &Error) -> bool {
    matches!(
        error,
        Error::Engine(_)
            | Error::Deadlock
            | Error::Unreadable { .. }
            | Error::NoRow
            | Error::Panicked
    )
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use futures_util::future::join_all;

    use super::*;

    const FAULTY: u32 = 13;
    const HELD: u32 = 7;

    /// Doubles numbers, and notes each run.
    #[derive(Default)]
    struct Doubling(Mutex<Vec<(Vec<u32>, IfHeld)>>);

    impl Batch for Doubling {
        const MOST: usize = 3;

        type Item = u32;
        type Answer = u32;

        async fn run(&self, items: &[u32], if_held: IfHeld) -> Result<Vec<Option<u32>>> {
            self.0.lock().unwrap().push((items.to_vec(), if_held));
            assert!(!items.contains(&FAULTY));
            let double = |&item| (item != HELD || if_held == IfHeld::Wait).then_some(item * 2);
            Ok(items.iter().map(double).collect())
        }
    }

    async fn submit(items: &[u32]) -> (Vec<Option<u32>>, Vec<(Vec<u32>, IfHeld)>) {
        let batches = Batches::spawn(Doubling::default());
        let answers = join_all(items.iter().map(|&item| batches.submit(item))).await;
        let runs = batches.batch.0.lock().unwrap().clone();
        (answers.into_iter().map(Result::ok).collect(), runs)
    }

    #[tokio::test]
    async fn those_who_wait_share_a_run_of_bounded_size() {
        let (answers, runs) = submit(&[1, 2, 3, 4]).await;
        assert_eq!(answers, [2, 4, 6, 8].map(Some));
        assert_eq!(runs, [(vec![1, 2, 3], IfHeld::Skip), (vec![4], IfHeld::Skip)]);
    }

    #[tokio::test]
    async fn a_faulty_item_fails_alone() {
        assert_eq!(submit(&[1, FAULTY, 3]).await.0, [Some(2), None, Some(6)]);
    }

    #[tokio::test]
    async fn an_item_that_stays_held_waits_alone() {
        let (answers, runs) = submit(&[HELD, 1]).await;
        assert_eq!(answers, [Some(14), Some(2)]);
        assert_eq!(runs[1..], [(vec![HELD], IfHeld::Skip), (vec![HELD], IfHeld::Wait)]);
    }
}
