//! The `permit-office` command.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};
use lasthop_db::Clock;
use lasthop_serve::{
    checkup::{CheckFlags, Checkup},
    config, http,
    process::{self, print},
};

use super::{
    check::check,
    config::{Config, SAMPLE_CATALOGUE, SAMPLE_CONFIG, SAMPLE_PARCELS},
    service::serve,
    wiring,
};
use crate::{
    cli::{Admin, backup},
    mcp,
    model::principal::{Principal, Role},
};

/// An MCP server on which a citizen applies to use public land
#[derive(Parser)]
#[command(name = "permit-office", version)]
pub struct Cli {
    /// The config file
    #[arg(long, global = true, value_name = "FILE", default_value = "office.toml")]
    config: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write office.toml, catalogue.toml and sample-parcels.geojson
    Init { dir: PathBuf },
    /// Serve MCP at /mcp and the citizens' pages, and send webhooks
    Serve,
    /// Serve MCP over stdio to one citizen
    Stdio {
        /// The same name as in `token create` is the same citizen
        #[arg(long, value_name = "NAME")]
        citizen: String,
    },
    /// Try the config, the database, the payment provider and the sign-in. It changes no application
    Check(CheckFlags),
    #[command(flatten)]
    Admin(Admin),
    #[command(flatten)]
    Backup(backup::Command),
}

impl Cli {
    pub fn run(self) -> ExitCode {
        process::run(process::USUAL_LOGS, self.execute())
    }

    async fn execute(self) -> Result<()> {
        let load = || Config::load(&self.config);
        match self.command {
            Command::Init { dir } => {
                let files = [
                    ("office.toml", SAMPLE_CONFIG),
                    ("catalogue.toml", SAMPLE_CATALOGUE),
                    ("sample-parcels.geojson", SAMPLE_PARCELS),
                ];
                config::write_new(&dir, &files)?.iter().try_for_each(|path| print(path.display()))
            }
            Command::Serve => {
                let config = load()?;
                let listener = http::listen(config.settings.listen).await?;
                serve(config, listener, Clock::default(), process::shutdown_signal()?).await
            }
            Command::Stdio { citizen } => {
                let citizen = Principal::new(&citizen, Role::Citizen)?;
                let parts = wiring::open(load()?, Clock::default()).await?;
                let (subscriptions, _) = wiring::webhooks(&parts)?;
                mcp::serve_stdio(wiring::mcp_server(&parts, subscriptions).await?, citizen).await
            }
            Command::Backup(command) => {
                let url = load()?.settings.database;
                command
                    .run(&url, async || wiring::open_database(&url, &Clock::default()).await)
                    .await
            }
            Command::Check(flags) => {
                let mut checkup = Checkup::default();
                check(&self.config, &mut checkup).await;
                checkup.report(flags)
            }
            Command::Admin(command) => {
                let parts = wiring::open(load()?, Clock::default()).await?;
                let outcome = command.execute(&wiring::cli_handles(&parts)).await;
                parts.database.close().await;
                outcome
            }
        }
    }
}
