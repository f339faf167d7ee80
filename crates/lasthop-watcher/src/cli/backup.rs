//! `lasthop backup` and `lasthop restore`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use jiff::Timestamp;
use lasthop_db::Backups;
use lasthop_serve::process::print;

use crate::{Config, migrations::MIGRATIONS};

/// A host may hold the id of a notice that the backup lacks, so ids go on from the time.
const SKIP_NOTICE_IDS: &[&str] = &[
    "DELETE FROM sqlite_sequence WHERE name = 'notices' AND seq < $1 * 1000",
    "INSERT INTO sqlite_sequence (name, seq) SELECT 'notices', $1 * 1000
     WHERE NOT EXISTS (SELECT seq FROM sqlite_sequence WHERE name = 'notices')",
];

const BACKUPS: Backups = Backups {
    program: "lasthop",
    migrations: MIGRATIONS,
    own_table: "people",
    on_backup: SKIP_NOTICE_IDS,
    on_restore: SKIP_NOTICE_IDS,
};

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
    pub async fn run(self, config: Config) -> Result<()> {
        let (database, now) = (&config.settings.database, Timestamp::now());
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
