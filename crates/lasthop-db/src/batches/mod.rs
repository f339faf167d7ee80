//! Serves many callers with one run of a command.

mod batch;
mod gathering;
mod line;

pub use batch::{Batch, IfHeld};
pub(crate) use gathering::gather;
pub use line::Batches;
