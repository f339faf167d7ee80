//! Compares a value with what was kept of the last one.

mod collector;
mod keys;
mod large;
mod lines;
mod rows;
mod sketch;
mod snapshot;
mod values;

pub use collector::Collector;
pub use snapshot::{compare, snapshot_of};
