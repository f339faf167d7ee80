//! `lasthop-demo`: both real services in one process, a local inbox, and one citizen's story.

mod folder;
mod guide;
mod inbox;
mod story;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};
use folder::Town;
use inbox::Inbox;
use lasthop_db::Clock;
use lasthop_serve::{http, process};
use mailin::SessionBuilder;
use permit_office::{ColumnFlags, Register, SAMPLE_PARCELS};
use tokio_util::sync::CancellationToken;

/// Runs the permit office and the watcher with a sample town and a local inbox
#[derive(Parser)]
#[command(name = "lasthop-demo", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    /// Exit after the story, with 0 only if the mail arrived
    #[arg(long)]
    once: bool,
    /// Use a real register of public land, in GeoJSON or CSV
    #[arg(long, value_name = "FILE")]
    parcels: Option<PathBuf>,
    /// The property that holds each parcel's name [default: name]
    #[arg(long, value_name = "COL", requires = "parcels")]
    name: Option<String>,
    /// Where to keep configs, databases and mail [default: demo-town; with --once, a temporary folder]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    program: Option<Program>,
}

/// `cargo run` builds only the one binary, so the demo carries the office's command line too.
#[derive(Subcommand)]
enum Program {
    /// Run a permit-office command
    Office(permit_office::Cli),
}

impl Cli {
    pub fn run(self) -> ExitCode {
        match self.program {
            Some(Program::Office(office)) => office.run(),
            None => process::run("warn", self.execute()),
        }
    }

    async fn execute(self) -> Result<()> {
        let register = match &self.parcels {
            Some(file) => {
                let flags = ColumnFlags { name: self.name.clone(), ..ColumnFlags::default() };
                Register::read(file, &flags, None)?
            }
            None => Register::parse(SAMPLE_PARCELS)?,
        };
        match (&self.dir, self.once) {
            (Some(folder), _) => self.run_in(folder, &register).await,
            (None, false) => self.run_in(Path::new("demo-town"), &register).await,
            (None, true) => self.run_in(tempfile::tempdir()?.path(), &register).await,
        }
    }

    async fn run_in(&self, folder: &Path, register: &Register) -> Result<()> {
        let shutdown = process::shutdown_signal()?;
        let (town, listeners) = Town::open(folder, !self.once).await?;
        let imported = town.import(register).await?;
        let inbox = Inbox::open(town.folder.join("inbox"))?;
        let (inbox_page, office, watcher) =
            (inbox.routes()?, town.office_config()?, town.watcher_config()?);

        let visit = async {
            story::tell(&town, register, &imported, &inbox).await?;
            if !self.once {
                guide::print(&town)?;
                shutdown.cancelled().await;
            }
            Ok(())
        };
        let visit = async {
            let _then_stop_the_services = shutdown.drop_guard_ref();
            let unfinished =
                || if self.once { Err(anyhow!("stopped before the mail arrived")) } else { Ok(()) };
            shutdown.run_until_cancelled(visit).await.unwrap_or_else(unfinished)
        };
        // The office and the relay outlast the watcher, which may have a mail or a receipt under way.
        let watcher_has_stopped = CancellationToken::new();
        let watcher = async {
            let _then_stop_the_rest = watcher_has_stopped.drop_guard_ref();
            lasthop_watcher::serve(watcher, listeners.watcher, Clock::default(), shutdown.clone())
                .await
        };
        let office = permit_office::serve(
            office,
            listeners.office,
            Clock::default(),
            watcher_has_stopped.clone(),
        );
        let services = async {
            let _then_stop_the_visit = shutdown.drop_guard_ref();
            tokio::try_join!(office, watcher)
        };
        let (visited, served, ..) = tokio::join!(
            visit,
            services,
            http::serve(listeners.inbox, inbox_page, None, shutdown.clone()),
            watcher_has_stopped.run_until_cancelled(crate::smtp::serve(
                listeners.smtp,
                SessionBuilder::new("localhost"),
                inbox.receiver()
            )),
        );
        served.and(visited)
    }
}
