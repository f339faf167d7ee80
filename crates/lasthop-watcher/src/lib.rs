//! The watcher: it follows events at MCP servers, and tells people by email and Web Push.
//!
//! The path of a notice, by module:
//!
//! ```text
//! watches ▶ subscriptions ▶ webhooks ▶ notices ▶ deliveries ▶ outbox
//! (stored)  (register, poll) (verify)   (plan)    (queue)      (word with `profiles`, send, record)
//! ```
//!
//! It knows no permit rule: what an event means is in a profile, which is data. `mcp`, `web` and
//! `cli` only translate. Internal to Lasthop: only the binaries are a public interface.

mod api_keys;
pub mod cli;
mod config;
mod contacts;
mod deliveries;
mod error;
mod mcp;
mod notices;
mod outbox;
mod people;
mod profiles;
mod service;
mod sources;
mod subscriptions;
mod watcher;
mod watches;
mod web;
mod webhooks;

pub use api_keys::create_key;
pub use config::Config;
pub use service::serve;
