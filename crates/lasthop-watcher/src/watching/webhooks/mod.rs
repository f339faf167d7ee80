//! Receives a source's webhook: verify it, store it, and only then acknowledge it.

mod controls;
mod events;
mod incoming;
mod receiving;

pub use incoming::{Incoming, Intake, Rejection};
pub use receiving::Webhooks;
