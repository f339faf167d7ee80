//! `lasthop bounce`, for the end of a mail server's pipe.

use std::io::{self, Read};

use anyhow::{Context, Result};
use lasthop_channels::email::{Report, Verdict};
use lasthop_serve::process::print;
use serde_json::json;

use crate::workers::bounces::Effect;

/// `EX_TEMPFAIL`. On this exit code a mail server keeps the mail, and pipes it again later.
pub const TRY_AGAIN: u8 = 75;

#[derive(clap::Args)]
pub struct Bounce {
    /// Say what the mail is, and change nothing. It needs no config
    #[arg(long)]
    dry_run: bool,
    /// Print {kind, status}, and without --dry-run also {effect}
    #[arg(long)]
    json: bool,
}

impl Bounce {
    /// A dry run never calls `handle`, and so needs no config.
    pub async fn run(self, handle: impl AsyncFnOnce(&Report) -> Result<Effect>) -> Result<()> {
        let report = Report::read(&read_start_of_stdin().context("cannot read stdin")?);
        let mut result = json!({"kind": report.kind, "status": report.status()});
        let kind = result["kind"].as_str().unwrap_or_default();
        let mut line = report.status().map_or(kind.to_owned(), |status| format!("{kind} {status}"));
        if !self.dry_run {
            let effect = handle(&report).await?;
            (result["effect"], line) = (json!(effect), format!("{line}: {effect}"));
        } else if let Some(verdict) = report.verdict() {
            line += match verdict {
                Verdict::Dead => ": the mailbox does not exist",
                Verdict::Refused => ": the recipient or the message is at fault",
                Verdict::Ours => ": our own set-up may be at fault",
            };
        }
        if self.json { print(result) } else { print(line) }
    }
}

/// The rest of stdin is read and dropped, or the mail server would take the broken pipe for a
/// failure.
fn read_start_of_stdin() -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    io::stdin().take(Report::ENOUGH as u64).read_to_end(&mut start)?;
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(start)
}
