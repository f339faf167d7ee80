//! The steps in a subscription's life that every way to watch shares.

pub mod adding;
pub mod collisions;
pub mod secrets;
pub mod stream_claims;
pub mod terminations;
