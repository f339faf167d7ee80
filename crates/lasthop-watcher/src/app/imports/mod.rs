//! `mcp_servers`: the servers in the settings of Claude Desktop, Claude Code, Cursor and VS Code.
//!
//! Any value there may be a secret, so no message quotes one.

mod entry;
mod lists;
#[cfg(test)]
mod tests;
mod variables;

pub use lists::Imports;
