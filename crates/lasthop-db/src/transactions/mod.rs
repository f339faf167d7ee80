//! Runs queries: reads on a pool, and writes in turn on one connection, with shared commits.

mod queries;
mod writer;

pub use writer::Transaction;
pub(crate) use writer::Writer;
