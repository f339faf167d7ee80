//! The watcher as an MCP server, on which an assistant sets watches for one person. The model
//! neither sees nor sets an address.

mod catalogue;
mod masking;
mod server;
mod sources;
mod tools;

pub use server::{routes, serve_stdio};
pub use tools::Handles;
