//! A command that takes many items at once.

use futures_util::future::BoxFuture;

use crate::{
    error::Result,
    rows::sql,
    transactions::{Lock, Transaction},
};

/// What to do about a key that another transaction holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfHeld {
    /// Leave its item out, so that the rest of the batch does not wait.
    Skip,
    Wait,
}

/// An item may be run again, also after a commit whose answer was lost.
pub trait Batch: Send + Sync + 'static {
    /// The most items in one run.
    const MOST: usize;

    type Item: Send + Sync;
    type Answer: Send;

    /// Gives an answer for each item, in order. It is `None` for an item that was skipped.
    fn run(
        &self,
        items: &[Self::Item],
        if_held: IfHeld,
    ) -> impl Future<Output = Result<Vec<Option<Self::Answer>>>> + Send;
}

impl IfHeld {
    /// Call it first. Some rows cannot be skipped, such as a job's. If one stays held, the batch
    /// fails soon, and each item waits alone.
    pub async fn limit_waits(self, transaction: &Transaction) -> Result<()> {
        let limit = sql("SELECT 1").on_postgres("SELECT set_config('lock_timeout', '100ms', true)");
        match self {
            Self::Skip => limit.execute(transaction).await,
            Self::Wait => Ok(()),
        }
    }

    pub fn take(
        self,
        lock: Lock,
        transaction: &Transaction,
        keys: impl IntoIterator<Item: AsRef<str>>,
    ) -> BoxFuture<'_, Result<()>> {
        match self {
            Self::Skip => lock.take_free(transaction, keys),
            Self::Wait => lock.take(transaction, keys),
        }
    }
}
