//! The last hop itself: send one email or one Web Push message, say what came of it, and read
//! a mail that comes back.
//!
//! No database, no retries, no permits. Internal to Lasthop: only the binaries are a public
//! interface.

mod domains;
pub mod email;
mod outcome;
pub mod push;

pub use domains::is_sample_domain;
pub use outcome::{Outcome, Scope};
