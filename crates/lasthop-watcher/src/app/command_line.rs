//! The `lasthop` command.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use lasthop_channels::email::EmailAddress;
use lasthop_db::Clock;
use lasthop_serve::{
    checkup::{CheckFlags, Checkup},
    config, http,
    process::{self, print},
};

use super::{
    check::check,
    config::{Config, sample},
    parts,
    service::serve,
    wiring,
};
use crate::{
    cli::{backup, bounce, deliveries, keys, people, sources, warn_unless_served, watches, why},
    mcp,
    model::{ids::AddressHash, person::PersonId},
    workers::bounces::record_bounce,
};

/// Watches MCP servers for news, and tells people by email and Web Push
#[derive(Parser)]
#[command(name = "lasthop", version)]
pub struct Cli {
    /// The config file
    #[arg(long, global = true, value_name = "FILE", default_value = "lasthop.toml")]
    config: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented lasthop.toml
    Init { dir: PathBuf },
    /// Serve the API, receive webhooks and send notices
    Serve,
    /// Let one person's assistant set watches, as an MCP server on stdin and stdout
    Mcp {
        #[arg(long, value_name = "ID")]
        person: PersonId,
    },
    /// Show what can be watched at each source
    Sources(sources::Sources),
    /// The people who are told
    #[command(subcommand)]
    Person(people::Command),
    /// What they are told about
    #[command(subcommand)]
    Watch(watches::Command),
    /// API keys
    #[command(subcommand)]
    Key(keys::Command),
    /// Try the config, the database, the relay and each source. It sends nothing to anyone
    Check(CheckFlags),
    /// Send one real mail, and show the relay's answer
    SendTest { address: EmailAddress },
    /// Did this person get told, and if not, why?
    Why(why::Why),
    /// List, retry or cancel deliveries
    Deliveries(deliveries::Deliveries),
    /// The key that browsers subscribe to Web Push with
    #[command(subcommand)]
    PushKey(PushKey),
    /// Read one returned mail on stdin, and act on it
    Bounce(bounce::Bounce),
    /// Send to a dead or unsubscribed email address again, or resend its confirmation mail that failed
    Unsuppress { address: EmailAddress },
    #[command(flatten)]
    Backup(backup::Command),
}

#[derive(Subcommand)]
enum PushKey {
    /// Make a new one and print its public half. Older subscriptions keep working
    Rotate,
}

impl Cli {
    pub fn run(self) -> ExitCode {
        let failure = match self.command {
            Command::Bounce(_) => bounce::TRY_AGAIN.into(),
            _ => ExitCode::FAILURE,
        };
        process::run_or(failure, process::USUAL_LOGS, self.execute())
    }

    async fn execute(self) -> Result<()> {
        let load = || Config::load(&self.config);
        let open = async || parts::open(load()?, Clock::default()).await;
        let handles = async || anyhow::Ok(wiring::cli_handles(&open().await?));
        match self.command {
            Command::Init { dir } => config::write_new(&dir, &[("lasthop.toml", &sample())])?
                .iter()
                .try_for_each(|path| print(path.display())),
            Command::Serve => {
                let config = load()?;
                let listener = http::listen(config.settings.listen).await?;
                serve(config, listener, Clock::default(), process::shutdown_signal()?).await
            }
            Command::Mcp { person } => {
                let parts = open().await?;
                let handles = wiring::mcp_handles(&parts);
                warn_unless_served(&handles.service).await?;
                let outcome = mcp::serve_stdio(handles, person).await;
                parts::close(&parts).await;
                outcome
            }
            Command::Sources(sources) => {
                let parts = open().await?;
                let outcome = sources.run(&wiring::cli_handles(&parts)).await;
                parts::close(&parts).await;
                outcome
            }
            Command::Person(command) => command.run(&handles().await?).await,
            Command::Watch(command) => command.run(&handles().await?).await,
            Command::Key(command) => command.run(&open().await?.database).await,
            Command::Check(flags) => {
                let mut checkup = Checkup::default();
                check(&self.config, &mut checkup).await;
                checkup.report(flags)
            }
            Command::SendTest { address } => {
                let senders = load()?.senders()?;
                wiring::test_mail(&open().await?).send(&senders, &address).await?;
                print(
                    "The relay has taken it. If it does not arrive, look in spam and in the relay's log.",
                )
            }
            Command::Why(why) => why.run(&handles().await?).await,
            Command::Deliveries(deliveries) => deliveries.run(&handles().await?).await,
            Command::PushKey(PushKey::Rotate) => print(open().await?.push_keys.rotate().await?),
            Command::Backup(command) => command.run(&load()?.settings.database),
            Command::Bounce(bounce) => {
                let handle = async |report: &_| {
                    let parts = open().await?;
                    let effect = record_bounce(&parts.database, &parts.ledger, report).await?;
                    parts.database.close().await;
                    Ok(effect)
                };
                bounce.run(handle).await
            }
            Command::Unsuppress { address } => {
                let (restorer, address) = (wiring::restorer(&open().await?), address.into());
                let is_restored = restorer.restore(&AddressHash::of(&address)).await?;
                ensure!(is_restored, "this address is neither dead nor unsubscribed");
                print("Done. What the address has missed is on its way.")
            }
        }
    }
}
