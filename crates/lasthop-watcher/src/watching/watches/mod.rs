//! Makes, pauses, stops and resumes watches. A watch is stored first and subscribed after, so it can be made
//! while the source is down.

mod access;
mod advice;
mod handle;
mod locking;
mod lookup;
mod making;
mod pausing;
mod service;
mod signing_in;
mod stopping;
mod tokens;
mod trying;

pub use advice::Advice;
pub use handle::{Watches, queue_checks};
pub use locking::is_locked;
pub use lookup::{described_watches, find_watch, watches_of};
pub use making::{Made, NewWatch};
pub use service::{NOT_SERVED, Served, look_for_service};
pub use signing_in::SignIns;
pub use stopping::{end_watch, finish_watches};
