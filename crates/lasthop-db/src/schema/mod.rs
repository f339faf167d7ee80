//! Migrations, and the backups that are checked against them.

mod backup;
mod migrations;

pub use backup::{BackupError, Backups};
pub use migrations::Migration;
pub(crate) use migrations::migrate;
