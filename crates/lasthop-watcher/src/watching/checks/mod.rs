//! A check is one look at one subscription. One is queued when a watch comes or goes, after a `gap` or
//! the end of a stream, and by the sweep: when it is due, and after a start.
//!
//! `worker` loads a batch and asks the source, and `report` says what came of that. `locking` picks
//! and locks the watches that it changes, and `recording` stores the batch.

mod locking;
mod recording;
mod report;
mod sweep;
mod worker;

pub use sweep::queue_due_checks;
pub use worker::Checks;
