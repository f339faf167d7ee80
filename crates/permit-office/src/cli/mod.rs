//! The `permit-office` command.

mod backup;
mod calendar;
mod cases;
mod discrepancies;
mod papers;
mod parcels;
mod show;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::Result;
use clap::{Parser, Subcommand};
use lasthop_db::Clock;
use lasthop_serve::{
    checkup::{CheckFlags, Checkup},
    config, http,
    process::{self, print},
};
use parcels::Parcels;
use show::{dossier, print_outline};

use crate::{
    Config, Office, Role, SAMPLE_CATALOGUE, SAMPLE_PARCELS, config::SAMPLE_CONFIG,
    events::Callbacks, mcp, principals::Principal,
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

#[derive(Subcommand)]
enum Admin {
    /// Bearer tokens
    #[command(subcommand)]
    Token(Token),
    /// The register of public land
    #[command(subcommand)]
    Parcels(Parcels),
    #[command(flatten)]
    Case(cases::Command),
    /// The bookings of a parcel, and its closures
    #[command(subcommand)]
    Calendar(calendar::Command),
    /// Show an application with its documents, payments and history
    Show {
        /// The application's id or reference
        id: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List money that does not add up, with its cause
    Discrepancies(discrepancies::Flags),
    #[command(flatten)]
    Papers(papers::Papers),
}

#[derive(Subcommand)]
enum Token {
    /// Print a new token
    Create {
        /// Whose it is. A second token for the same name and role is for the same person
        name: String,
        #[arg(long)]
        role: Role,
    },
    /// List the tokens, by id
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// End a token, and the sign-ins that were made with it
    Revoke {
        /// From `token list`
        id: String,
    },
}

impl Cli {
    pub fn run(self) -> ExitCode {
        process::run(process::USUAL_LOGS, self.execute())
    }

    async fn execute(self) -> Result<()> {
        let open = async || Office::open(Config::load(&self.config)?, Clock::default()).await;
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
                let config = Config::load(&self.config)?;
                let listener = http::listen(config.settings.listen).await?;
                crate::serve(config, listener, Clock::default(), process::shutdown_signal()?).await
            }
            Command::Stdio { citizen } => {
                let (citizen, office) =
                    (Principal::new(&citizen, Role::Citizen)?, Arc::new(open().await?));
                mcp::serve_stdio(
                    mcp::Server::new(office.clone(), Callbacks::new(office)?).await?,
                    citizen,
                )
                .await
            }
            Command::Backup(command) => command.run(Config::load(&self.config)?).await,
            Command::Check(flags) => {
                let mut checkup = Checkup::default();
                crate::checkup::check(&self.config, &mut checkup).await;
                checkup.report(flags)
            }
            Command::Admin(command) => {
                let office = open().await?;
                let outcome = command.execute(&office).await;
                office.close().await;
                outcome
            }
        }
    }
}

impl Admin {
    async fn execute(self, office: &Office) -> Result<()> {
        let clerk = Principal::new("command line", Role::Clerk)?;
        office.classify_payments().await?;
        match self {
            Self::Token(Token::List { json: true }) => {
                print(serde_json::to_string_pretty(&office.tokens().await?)?)
            }
            Self::Token(Token::List { json: false }) => {
                office.tokens().await?.iter().try_for_each(|token| {
                    print(format_args!(
                        "{}  {:.0}  {:7}  {}",
                        token.id, token.created_at, token.role, token.name
                    ))
                })
            }
            Self::Token(Token::Revoke { id }) => {
                print(format_args!("revoked a token of {}", office.revoke_token(&id).await?))
            }
            Self::Case(command) => command.execute(office, &clerk).await,
            Self::Calendar(command) => command.execute(office, &clerk).await,
            Self::Token(Token::Create { name, role }) => {
                print(office.create_token(&name, role).await?.reveal())
            }
            Self::Parcels(command) => command.execute(office).await,
            Self::Show { id, json: true } => {
                print(format_args!("{:#}", dossier(office, &id).await?))
            }
            Self::Show { id, json: false } => print_outline(&dossier(office, &id).await?),
            Self::Discrepancies(flags) => flags.execute(office, &clerk).await,
            Self::Papers(command) => command.execute(office).await,
        }
    }
}
