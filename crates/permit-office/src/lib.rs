//! The permit office: an MCP server on which a citizen applies to use public land.
//!
//! Its reach ends at a signed webhook. It never asks for, stores or logs an email address or a push
//! endpoint, and it cannot link to the code that sends to one.
//!
//! Its folders are layers, and each imports only those to its left:
//!
//! `model` < `store` < `cases` < `identity` < `payments` < `intake` < `feed` < `desk` < `operating` < `web` < `mcp` < `cli` < `app`
//!
//! Internal to Lasthop: only the binaries are a public interface.

mod app;
mod cases;
mod cli;
mod desk;
mod feed;
mod identity;
mod intake;
mod mcp;
mod model;
mod operating;
mod payments;
mod store;
mod web;

pub use app::{Admin, Cli, Config, SAMPLE_CATALOGUE, SAMPLE_PARCELS, serve};
pub use model::principal::Role;
pub use permit_register::{ColumnFlags, ImportReport, Register};
