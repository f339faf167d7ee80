//! Runs queries: reads on a pool, and writes in transactions, under locks.

mod locks;
mod queries;
mod transaction;
mod writer;

pub use locks::Lock;
pub use transaction::Transaction;
pub(crate) use transaction::{Act, Claimer, NewJobs};
pub(crate) use writer::Writer;
