//! Both services, driven from outside as their users drive them.
//!
//! They run on SQLite, or on PostgreSQL if `LASTHOP_TEST_POSTGRES` holds a database's URL.

mod boundary;
mod commands;
mod consent;
mod decisions;
mod demo;
mod errand;
mod events;
mod hop;
mod outbox;
mod pages;
mod receiving;
mod subscribing;
mod support;
mod watcher_api;

/// Everything, so that a test can show what is never logged.
const PROCESS_LOGS: &str = "trace";
