//! Backing up and restoring.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use jiff::Timestamp;
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::process::{print, printable};
use serde_json::json;

use crate::{
    operating::restores::{lost_steps, mark_restored},
    store::restores::{BACKUPS, Step},
};

const MOST_STEPS_LISTED: u32 = 500;
const TO_DO_AGAIN: &str = "\
- Erase again each citizen who has been erased since: their data is back.
- Remove again the clerks, and revoke again the tokens, that have been ended since. Invite again the clerks who have joined.
- Have clerks repeat their decisions and closures, and record again the transfers and the cash.
- Before sending a refund that the desk shows as owed, check the bank statement.
- Look at `permit-office discrepancies` once `serve` has run.
- Tell citizens that newer applications, accounts, passkeys and recovery codes are gone, and that those which they ended work again, like the assistants that they disconnected.";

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
                let kept =
                    restored.with_context(|| format!("cannot restore {}", file.display()))?;
                match &kept {
                    Some(kept) => {
                        print(format_args!("Restored. The old one is {}", kept.display()))?
                    }
                    None => print("Restored.")?,
                }
                let (since, steps) =
                    lost_steps(url, kept.as_deref(), MOST_STEPS_LISTED + 1).await?;
                print_what_is_lost(since.unwrap_or(now), &steps)
            }
            Self::Restored { since } => {
                ensure!(since <= now, "--since: {since} is yet to come; give the backup's time");
                let database = open().await?;
                let marked = mark_restored(&database, since, &Clock::default()).await;
                database.close().await;
                marked?;
                print("Noted. `serve` will settle the payments since then.")?;
                print_what_is_lost(since, &[])
            }
        }
    }
}

fn print_what_is_lost(since: Timestamp, steps: &[Step]) -> Result<()> {
    print(format_args!(
        "\nAll that has happened since {since:.0} is lost. To do again:\n{TO_DO_AGAIN}"
    ))?;
    if !steps.is_empty() {
        print("\nThe old database has these steps since then:")?;
    }
    for Step { reference, entry } in steps.iter().take(MOST_STEPS_LISTED as usize) {
        let change = json!(entry.change);
        let words = ["change", "decision", "provider"].map(|field| change[field].as_str());
        let words = Vec::from_iter(words.into_iter().flatten()).join(" ");
        print(printable(&format!("{:.0}  {reference}  {words}  {}", entry.at, entry.actor)))?;
    }
    if steps.len() > MOST_STEPS_LISTED as usize {
        print("and more, which are in its `history` table")?;
    }
    Ok(())
}
