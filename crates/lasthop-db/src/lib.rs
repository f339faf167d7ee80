//! Storage for both services: one query text for SQLite and PostgreSQL, shared commits, and the
//! leased queue that all background work goes through.
//!
//! It knows neither permits nor addresses. Internal to Lasthop: only the binaries are a public
//! interface.

mod attempts;
mod backup;
mod clock;
mod columns;
mod database;
mod engine;
mod error;
mod faults;
mod janitor;
mod keys;
mod lane;
mod migrations;
mod pace;
mod postgres;
mod pulse;
mod query;
mod queue;
mod schedule;
mod setbacks;
mod slots;
mod sqlite;
mod timekeeper;
mod url;
mod work;
mod worker;
mod writer;

use std::time::Duration;

pub use backup::{BackupError, Backups};
pub use clock::{Clock, was_set_back};
pub use columns::Row;
pub use database::Database;
pub use engine::Reader;
pub use error::{Error, Result};
pub use faults::catch_panic;
pub use lane::Health;
pub use migrations::Migration;
pub use query::sql;
pub use queue::{Job, LEASE, Next, Pick, Queue};
pub use schedule::Schedule;
pub use url::DatabaseUrl;
pub use work::Work;
pub use worker::Worker;
pub use writer::Transaction;

const READERS: u32 = 4;
/// For a statement, which may be waiting for another program to finish writing.
const PATIENCE: Duration = Duration::from_secs(30);
