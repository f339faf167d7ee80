//! The `lasthop` command.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};
use lasthop_db::Clock;
use lasthop_serve::{
    config, http,
    process::{self, print},
};

use crate::{Config, config::SAMPLE_CONFIG, create_key};

/// Watches MCP servers for events, and tells people by email and Web Push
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
    /// API keys
    #[command(subcommand)]
    Key(Key),
}

#[derive(Subcommand)]
enum Key {
    /// Print a new API key
    Create {
        /// Who will use it, for your own records
        name: String,
    },
}

impl Cli {
    pub fn run(self) -> ExitCode {
        process::run(process::USUAL_LOGS, self.execute())
    }

    async fn execute(self) -> Result<()> {
        match self.command {
            Command::Init { dir } => config::write_new(&dir, &[("lasthop.toml", SAMPLE_CONFIG)])?
                .iter()
                .try_for_each(|path| print(path.display())),
            Command::Serve => {
                let config = Config::load(&self.config)?;
                let listener = http::listen(config.settings.listen).await?;
                crate::serve(config, listener, Clock::default(), process::shutdown_signal()?).await
            }
            Command::Key(Key::Create { name }) => {
                print(create_key(&Config::load(&self.config)?, &name).await?.reveal())
            }
        }
    }
}
