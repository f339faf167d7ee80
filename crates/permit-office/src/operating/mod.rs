//! What the operator does, and the upkeep that runs by itself.

pub mod checkup;
pub mod citizens;
pub mod import;
pub mod metrics;
mod overlap_search;
pub mod restores;
pub mod retention;
