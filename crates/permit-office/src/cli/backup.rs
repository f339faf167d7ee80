//! Backing up and restoring.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use jiff::Timestamp;
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::process::print;

use crate::{operating::restores::mark_restored, store::restores::BACKUPS};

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
    /// Say that the database has been put back by other means, such as pg_restore
    Restored {
        /// When the backup was begun, such as 2027-03-01T02:00Z
        #[arg(long, value_name = "TIME")]
        since: Timestamp,
    },
}

impl Command {
    /// Only `restored` calls `open`. The others work on the database's files.
    pub async fn run(
        self,
        url: &DatabaseUrl,
        open: impl AsyncFnOnce() -> Result<Arc<Database>>,
    ) -> Result<()> {
        let now = Timestamp::now();
        match self {
            Self::Backup { file } => {
                let taken = BACKUPS.take(url, &file, now);
                taken.with_context(|| format!("cannot back up {url}"))
            }
            Self::Restore { file } => {
                let restored = BACKUPS.restore(url, &file, now);
                match restored.with_context(|| format!("cannot restore {}", file.display()))? {
                    Some(kept) => {
                        print(format_args!("Restored. The old one is {}", kept.display()))
                    }
                    None => print("Restored."),
                }
            }
            Self::Restored { since } => {
                ensure!(since <= now, "--since: {since} is yet to come; give the backup's time");
                let database = open().await?;
                let marked = mark_restored(&database, since, &Clock::default()).await;
                database.close().await;
                marked?;
                print("Noted. `serve` will settle the payments since then.")
            }
        }
    }
}
