//! The leased queue that all background work goes through. Only this folder reads or writes the
//! tables `jobs` and `paces`, which `migrations/queue` defines.

mod attempts;
mod faults;
mod jobs;
mod lane;
mod pace;
mod slots;
mod timekeeper;
mod work;
mod worker;

pub use faults::catch_panic;
pub use jobs::{Backlog, Job, LEASE, Next, Pick, Queue};
pub use lane::Health;
pub use timekeeper::keep_time;
pub use work::Work;
pub use worker::Worker;
