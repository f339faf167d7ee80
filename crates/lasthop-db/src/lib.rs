//! Storage for both services: typed queries on SQLite and PostgreSQL, shared commits, and the
//! leased queue that all background work goes through.
//!
//! It knows neither permits nor addresses. Internal to Lasthop: only the binaries are a public
//! interface.

mod batches;
mod database;
mod engines;
mod error;
mod gathering;
mod queue;
mod rows;
mod schema;
mod time;
mod transactions;

pub use batches::{Batch, Batches, IfHeld};
pub use database::{Database, Sweep};
pub use engines::{DatabaseUrl, Reader};
pub use error::{Error, Result};
pub use lasthop_db_derive::{Column, FromRow};
pub use queue::{
    Backlog, Health, Job, LEASE, NewJob, Next, Pick, Queue, Waits, Work, Worker, catch_panic,
    keep_time,
};
pub use rows::{Cell, Column, FromRow, Json, Param, Parsed, Query, Row, ToParam, sql};
pub use schema::{BackupError, Backups, Migration};
pub use time::{Clock, Schedule, was_set_back};
pub use transactions::{Lock, Transaction};
