//! A lock that is taken late can meet a deadlock, which undoes the whole transaction.

use crate::model::error::Error;

const TRIES: u32 = 3;

pub trait Failure {
    fn is_deadlock(&self) -> bool;
}

impl Failure for lasthop_db::Error {
    fn is_deadlock(&self) -> bool {
        matches!(self, Self::Deadlock)
    }
}

impl Failure for Error {
    fn is_deadlock(&self) -> bool {
        matches!(self, Self::Database(cause) if cause.is_deadlock())
    }
}

/// `change` is one whole transaction.
pub async fn despite_deadlocks<T, E: Failure, F: Future<Output = Result<T, E>>>(
    change: impl Fn() -> F,
) -> Result<T, E> {
    for _ in 1..TRIES {
        match change().await {
            Err(error) if error.is_deadlock() => {}
            outcome => return outcome,
        }
    }
    change().await
}
