//! `lasthop backup` and `lasthop restore`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use jiff::Timestamp;
use lasthop_db::DatabaseUrl;
use lasthop_serve::process::print;

use crate::store::backups::BACKUPS;

#[derive(Subcommand)]
pub enum Command {
    /// Copy the SQLite database with its keys, also while the service runs
    Backup {
        /// A new file, or - for stdout
        file: PathBuf,
    },
    /// Put a backup in the database's place, while the service is stopped
    Restore {
        /// From `backup`, or - for stdin
        file: PathBuf,
    },
}

impl Command {
    pub fn run(self, database: &DatabaseUrl) -> Result<()> {
        let now = Timestamp::now();
        match self {
            Self::Backup { file } => {
                let taken = BACKUPS.take(database, &file, now);
                taken.with_context(|| format!("cannot back up {database}"))
            }
            Self::Restore { file } => {
                let restored = BACKUPS.restore(database, &file, now);
                match restored.with_context(|| format!("cannot restore {}", file.display()))? {
                    Some(kept) => {
                        print(format_args!("Restored. The old one is {}", kept.display()))
                    }
                    None => print("Restored."),
                }
            }
        }
    }
}
