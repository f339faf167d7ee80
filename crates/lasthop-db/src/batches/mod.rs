//! Serves many callers with one run of a command.

mod batch;
mod line;

pub use batch::{Batch, IfHeld};
pub use line::Batches;
