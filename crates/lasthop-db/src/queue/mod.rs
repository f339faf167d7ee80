//! The leased queue that all background work goes through. Only this folder reads or writes the
//! tables `jobs` and `paces`, which `migrations/queue` defines.

mod attempts;
mod claims;
mod faults;
mod flights;
mod job;
mod jobs;
mod lane;
mod leases;
mod loads;
mod pace;
mod recorder;
mod records;
mod shared;
mod slots;
mod timekeeper;
mod waits;
mod work;
mod worker;

pub use faults::catch_panic;
pub use job::{Job, NewJob, Next, Pick};
pub use jobs::{Backlog, Queue};
pub use lane::Health;
pub use leases::LEASE;
pub use timekeeper::keep_time;
pub use waits::Waits;
pub use work::Work;
pub use worker::Worker;
