//! The permit office: an MCP server on which a citizen applies to use public land.
//!
//! Its reach ends at a signed webhook. It never asks for, stores or logs an email address or a push
//! endpoint, and it cannot link to the code that sends to one. `mcp`, `web` and `cli` only translate:
//! every change goes through the use cases beside them. Internal to Lasthop: only the binaries are
//! a public interface.

mod answers;
mod applications;
mod calendar;
mod checkup;
pub mod cli;
mod closures;
mod config;
mod decisions;
mod desk;
mod documents;
mod drafts;
mod error;
mod events;
mod exports;
mod history;
mod identity;
mod lapses;
mod listeners;
mod listing;
mod mcp;
mod metrics;
mod office;
mod parcels;
mod payments;
mod permits;
mod principals;
mod receipts;
mod reports;
mod restores;
mod retention;
mod service;
mod sessions;
mod tickets;
mod tokens;
mod web;

pub use config::{Config, SAMPLE_CATALOGUE, SAMPLE_PARCELS};
pub use office::Office;
pub use parcels::{ColumnFlags, ImportReport, Parcel, Register};
pub use principals::Role;
pub use service::serve;
