//! Translates MCP Events: the `events/*` methods, their errors, and a stream's notifications.

mod errors;
mod methods;
mod streams;

pub use methods::answer;
