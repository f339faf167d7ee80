//! The `lasthop` command.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use lasthop_channels::{Address, email::EmailAddress};
use lasthop_db::Clock;
use lasthop_serve::{
    checkup::{CheckFlags, Checkup},
    config, http,
    process::{self, print},
};

use super::{
    check::check,
    config::{Config, sample},
    parts::{self, Parts},
    places,
    service::serve_and_reload,
    setup::Setup,
    stdio::serve_assistant,
    wiring,
};
use crate::{
    cli::{
        Handles, backup, bounce, deliveries, keys, login, notices, people, sources, watches, why,
    },
    model::{ids::AddressHash, person::PersonId},
    workers::bounces::record_bounce,
};

/// Watches MCP servers for news, and tells people by email, on their phone or through a program
#[derive(Parser)]
#[command(name = "lasthop", version)]
pub struct Cli {
    /// The config file [default: lasthop.toml here, or else the one that `setup` wrote]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Go from nothing to a running watcher for one person, and a test message
    Setup(Setup),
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
    /// Sign a person in to a source by OAuth, for all their watches there
    Login(login::Account),
    /// Revoke that sign-in. Their watches there wait for the next
    Logout(login::Account),
    /// The people who are told
    #[command(subcommand)]
    Person(people::Command),
    /// What they are told about
    #[command(subcommand)]
    Watch(watches::Command),
    /// Send a person a notice, now or at a time, and print its id
    Notify(notices::Words),
    /// Send a person a question with choices
    Ask(notices::Ask),
    /// Show what a person has been told, what is planned, and what they have answered
    Notices(notices::List),
    /// API keys
    #[command(subcommand)]
    Key(keys::Command),
    /// Try the config, the database, each channel and each source. It sends nothing to anyone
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
    /// Send to a dead or unsubscribed email address or phone number again, or resend its confirmation that failed
    Unsuppress {
        #[arg(value_parser = |typed: &str| Address::parse(typed).ok_or("expected an email address, or a number such as +4915112345678"))]
        address: Address,
    },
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
        let path = || self.config.clone().map_or_else(places::usual_config, Ok);
        let load = || Config::load(&path()?);
        let open = async || parts::open(load()?, Clock::default()).await;
        match self.command {
            Command::Setup(setup) => setup.run(self.config).await,
            Command::Init { dir } => config::write_new(&dir, &[("lasthop.toml", &sample())])?
                .iter()
                .try_for_each(|path| print(path.display())),
            Command::Serve => {
                let config = load()?;
                let listener = http::listen(config.settings.listen).await?;
                let (shutdown, reload) = (process::shutdown_signal()?, process::reload_signal()?);
                serve_and_reload(config, listener, Clock::default(), shutdown, reload).await
            }
            Command::Mcp { person } => serve_assistant(load()?, person).await,
            Command::Sources(sources) => {
                with(open().await?, async |it| sources.run(it).await).await
            }
            Command::Login(account) => {
                with(open().await?, async |it| account.log_in(it).await).await
            }
            Command::Logout(account) => {
                with(open().await?, async |it| account.log_out(it).await).await
            }
            Command::Person(command) => with(open().await?, async |it| command.run(it).await).await,
            Command::Watch(command) => with(open().await?, async |it| command.run(it).await).await,
            Command::Notify(words) => with(open().await?, async |it| words.run(it).await).await,
            Command::Ask(ask) => with(open().await?, async |it| ask.run(it).await).await,
            Command::Notices(list) => with(open().await?, async |it| list.run(it).await).await,
            Command::Key(command) => command.run(&open().await?.database).await,
            Command::Check(flags) => {
                let mut checkup = Checkup::default();
                check(path(), &mut checkup).await;
                checkup.report(flags)
            }
            Command::SendTest { address } => {
                let senders = load()?.senders()?;
                wiring::test_mail(&open().await?).send(&senders, &address, "send-test").await?;
                print(
                    "The relay has taken it. If it does not arrive, look in spam and in the relay's log.",
                )
            }
            Command::Why(why) => with(open().await?, async |it| why.run(it).await).await,
            Command::Deliveries(deliveries) => {
                with(open().await?, async |it| deliveries.run(it).await).await
            }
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
                let restorer = wiring::restorer(&open().await?);
                let is_restored = restorer.restore(&AddressHash::of(&address)).await?;
                ensure!(is_restored, "this address is neither dead nor unsubscribed");
                print("Done. What the address has missed is on its way.")
            }
        }
    }
}

/// Also after Ctrl-C, a refresh of a person's sign-in is stored before the program ends.
async fn with(parts: Parts, command: impl AsyncFnOnce(&Handles) -> Result<()>) -> Result<()> {
    let (handles, shutdown) = (wiring::cli_handles(&parts), process::shutdown_signal()?);
    let outcome = shutdown.run_until_cancelled(command(&handles)).await;
    parts.close().await;
    outcome.context("interrupted")?
}
