//! The `lasthop` command.

mod backup;
mod bounce;
mod keys;
mod operating;
mod people;
mod sources;
mod watches;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use lasthop_channels::email::EmailAddress;
use lasthop_db::Clock;
use lasthop_serve::{
    checkup::{CheckFlags, Checkup},
    config, http,
    process::{self, print},
};

use crate::{
    Config,
    contacts::Address,
    mcp,
    people::PersonId,
    watcher::Watcher,
    watches::{NOT_SERVED, Served},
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
    Why(operating::Why),
    /// List, retry or cancel deliveries
    Deliveries(operating::Deliveries),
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
        let open = async || Watcher::open(Config::load(&self.config)?, Clock::default()).await;
        match self.command {
            Command::Init { dir } => {
                config::write_new(&dir, &[("lasthop.toml", &crate::config::sample())])?
                    .iter()
                    .try_for_each(|path| print(path.display()))
            }
            Command::Serve => {
                let config = Config::load(&self.config)?;
                let listener = http::listen(config.settings.listen).await?;
                crate::serve(config, listener, Clock::default(), process::shutdown_signal()?).await
            }
            Command::Mcp { person } => {
                let watcher = Arc::new(open().await?);
                warn_unless_served(&watcher).await?;
                let outcome = mcp::serve_stdio(watcher.clone(), person).await;
                watcher.close().await;
                outcome
            }
            Command::Sources(sources) => sources.run(&open().await?).await,
            Command::Person(command) => command.run(&open().await?).await,
            Command::Watch(command) => command.run(&open().await?).await,
            Command::Key(command) => command.run(&open().await?).await,
            Command::Check(flags) => {
                let mut checkup = Checkup::default();
                crate::operating::check(&self.config, &mut checkup).await;
                checkup.report(flags)
            }
            Command::SendTest { address } => {
                let mailer = Config::load(&self.config)?.mailer()?;
                open().await?.mail_a_test(&mailer, &address).await?;
                print(
                    "The relay has taken it. If it does not arrive, look in spam and in the relay's log.",
                )
            }
            Command::Why(why) => why.run(&open().await?).await,
            Command::Deliveries(deliveries) => deliveries.run(&open().await?).await,
            Command::PushKey(PushKey::Rotate) => {
                let Watcher { push_keys, database, .. } = open().await?;
                print(push_keys.rotate(&database).await?)
            }
            Command::Backup(command) => command.run(Config::load(&self.config)?).await,
            Command::Bounce(bounce) => bounce.run(&self.config).await,
            Command::Unsuppress { address } => {
                let identity = Address::Email(address).identity();
                let is_mended = open().await?.mend(&identity).await?;
                ensure!(is_mended, "this address is neither dead nor unsubscribed");
                print("Done. What the address has missed is on its way.")
            }
        }
    }
}

async fn warn_unless_served(watcher: &Watcher) -> Result<Served> {
    let served = watcher.look_for_service().await?;
    if served == Served::Nowhere {
        eprintln!("warning: {NOT_SERVED}");
    }
    Ok(served)
}
