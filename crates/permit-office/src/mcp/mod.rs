//! The office as an MCP server, in both protocol eras. It only translates: `http` or stdio brings a
//! request to `server`, which hands it to `tools`, `events` or `resources`.

mod context;
mod events;
mod handles;
mod http;
mod outages;
mod resources;
mod server;
mod tools;

pub use handles::{EventHandles, Handles, ResourceHandles, ToolHandles};
pub use http::{HttpOptions, McpSettings, routes};
pub use server::{Server, serve_stdio};
