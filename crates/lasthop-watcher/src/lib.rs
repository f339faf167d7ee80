//! The watcher: it follows events, tools and tasks at MCP servers, and tells people by email and
//! Web Push. It knows no permit rule: what an event means is in a profile, which is data.
//!
//! Its folders are layers, and each imports only those to its left:
//!
//! `model` < `store` < `ledger` < `watching` < `people` < `workers` < `operating` < `web` < `mcp` < `cli` < `app`
//!
//! Internal to Lasthop: only the binaries are a public interface.

mod app;
mod cli;
mod ledger;
mod mcp;
mod model;
mod operating;
mod people;
mod store;
mod watching;
mod web;
mod workers;

pub use app::{Cli, Config, create_key, serve};
