//! The routes for programs, which show a bearer token or, in Stripe's case, a signature.

pub mod bearers;
pub mod clerks;
pub mod handoff;
pub mod stripe;
