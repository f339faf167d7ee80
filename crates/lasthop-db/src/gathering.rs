//! Lets a batch fill up. A run costs much the same for few items as for many, so two half batches
//! are slower than a short wait and a whole one.

use tokio::{
    sync::mpsc::Receiver,
    time::{Instant, timeout_at},
};

/// Adds to `batch` from `line`, until `is_complete` says so of its size, it has `most`, or time is up.
pub(crate) async fn gather<T>(
    line: &mut Receiver<T>,
    batch: &mut Vec<T>,
    most: usize,
    is_complete: impl Fn(usize) -> bool,
    until: Instant,
) {
    let gathering = async {
        while batch.len() < most && !is_complete(batch.len()) {
            if line.recv_many(batch, most - batch.len()).await == 0 {
                break;
            }
        }
    };
    if Instant::now() < until {
        let _ = timeout_at(until, gathering).await;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::sync::mpsc;

    use super::*;

    const FOR_EVER: Duration = Duration::from_secs(3600);

    /// Of five items, which come one at a time.
    async fn gathered(most: usize, expected: usize, patience: Duration) -> Vec<u32> {
        let ((sender, mut line), mut batch) = (mpsc::channel(1), Vec::new());
        let sending = async {
            for item in 1..=5 {
                sender.send(item).await.unwrap();
            }
            std::future::pending().await
        };
        let until = Instant::now() + patience;
        tokio::select! {
            () = gather(&mut line, &mut batch, most, |size| size >= expected, until) => {}
            () = sending => {}
        }
        batch
    }

    #[tokio::test]
    async fn a_batch_waits_until_it_is_complete_or_full_or_its_time_is_up() {
        assert_eq!(gathered(9, 3, FOR_EVER).await, [1, 2, 3]);
        assert_eq!(gathered(2, 3, FOR_EVER).await, [1, 2]);
        assert_eq!(gathered(9, 0, FOR_EVER).await, [0; 0]);
        assert_eq!(gathered(9, 3, Duration::ZERO).await, [0; 0]);
        assert!(gathered(9, 6, Duration::from_millis(5)).await.len() < 6);
    }
}
