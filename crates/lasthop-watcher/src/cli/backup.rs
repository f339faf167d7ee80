//! `lasthop backup` and `lasthop restore`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use jiff::Timestamp;
use lasthop_db::DatabaseUrl;
use lasthop_serve::process::print;

use crate::store::backups::BACKUPS;

const TO_DO_AGAIN: &str = "\
All that has happened since the backup is lost. To do again:
- Erase again each person who has been erased since: they are back, and can be written to.
- Have hosts repeat their requests. The same one twice counts once.
- Make or revoke again the keys that have been made or revoked since.
- Tell people that newer sign-ups, sign-ins and connected assistants are gone, and that what they ended or unsubscribed from is back.";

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
                        print(format_args!("Restored. The old one is {}", kept.display()))?
                    }
                    None => print("Restored.")?,
                }
                print(format_args!("\n{TO_DO_AGAIN}"))
            }
        }
    }
}
