//! The routes for programs, which show a bearer token.

pub mod bearers;
pub mod clerks;
pub mod handoff;
