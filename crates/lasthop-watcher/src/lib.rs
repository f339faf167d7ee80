//! The watcher: it follows events, tools and tasks at MCP servers, and tells people by email and
//! Web Push.
//!
//! The path of a notice, by module:
//!
//! ```text
//! watches ▶ subscriptions ▶ ways, webhooks ▶ notices ▶ deliveries ▶ outbox
//! (stored)  (check on time) (ask, or hear)   (plan)    (queue)      (word with `profiles`, send, record)
//! ```
//!
//! `tickets` and `contacts` come before it, and `direct` notices join at `notices`. After it
//! come `followups` and `receipts`. What comes back goes `mailbox` ▶ `bounces` ▶ `suppressions`.
//!
//! It knows no permit rule: what an event means is in a profile, which is data. `client` speaks
//! MCP to `sources`; `mcp`, `web` and `cli` only translate.
//! Internal to Lasthop: only the binaries are a public interface.

mod api_keys;
mod bounces;
pub mod cli;
mod client;
mod config;
mod contacts;
mod deliveries;
mod direct;
mod erasure;
mod error;
mod followups;
mod heartbeat;
mod joining;
mod letters;
mod links;
mod mailbox;
mod mcp;
mod migrations;
mod notices;
mod operating;
mod outbox;
mod people;
mod period;
mod profiles;
mod push_keys;
mod quiet_hours;
mod receipts;
mod schemas;
mod service;
mod signer;
#[cfg(test)]
mod simulation;
mod sources;
mod subscriptions;
mod suppressions;
mod tickets;
mod vault;
mod watcher;
mod watches;
mod ways;
mod web;
mod webhooks;

pub use api_keys::create_key;
pub use config::Config;
pub use service::serve;
