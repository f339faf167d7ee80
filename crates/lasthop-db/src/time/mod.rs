//! The clock, which a test can move, and schedules for retries.

mod clock;
mod schedule;

pub use clock::{Clock, was_set_back};
pub use schedule::Schedule;
