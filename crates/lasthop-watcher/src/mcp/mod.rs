//! The watcher as an MCP server, on which an assistant sets watches for one person, and writes to
//! them. The model neither sees nor sets an address.

mod call;
mod catalogue;
mod masking;
mod server;
mod sources;
mod speaking;
mod tasks;
mod tools;

pub use call::Handles;
pub use server::{routes, serve_stdio};
