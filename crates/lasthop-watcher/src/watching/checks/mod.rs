//! A check is one look at one subscription. One is queued when a watch comes or goes, after a `gap` or
//! the end of a stream, and by the sweep: when it is due, and after a start.

mod recording;
mod sweep;
mod worker;

pub use sweep::queue_due_checks;
pub use worker::Checks;
