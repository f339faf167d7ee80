//! Streamable HTTP at `/mcp`. A request passes `browsers`, `admission` and `legacy_sessions`, in that
//! order, before rmcp takes it.

mod admission;
mod bodies;
mod browsers;
mod legacy_sessions;
mod open_sessions;
mod router;
mod settings;

pub use router::routes;
pub use settings::{HttpOptions, McpSettings};
