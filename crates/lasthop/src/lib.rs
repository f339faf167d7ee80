//! The three programs, and the demo. This is the only crate that reaches both the office and the
//! watcher, and it joins them only as any host would: over MCP and HTTP.
//!
//! Internal to Lasthop: only the binaries are a public interface.

#![cfg(feature = "office")]

pub mod conversation;
pub mod demo;
pub mod smtp;
