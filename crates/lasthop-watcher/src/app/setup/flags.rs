//! Each question has a flag, which answers it.

use std::{net::SocketAddr, path::PathBuf};

use clap::Args;
use lasthop_channels::email::EmailAddress;

use crate::{cli::OtherContacts, model::person::PersonId};

#[derive(Args)]
pub struct Setup {
    /// Ask nothing: take the flags, and else the usual answers. Only --add-to changes an assistant's file
    #[arg(long, short)]
    pub(super) yes: bool,
    /// A file with an `mcpServers` or `servers` object. May be repeated [default: those of your assistants]
    #[arg(long, value_name = "FILE")]
    pub(super) servers: Vec<PathBuf>,
    /// Use no such file
    #[arg(long, conflicts_with = "servers")]
    pub(super) no_servers: bool,
    /// Tell you at this address
    #[arg(long, value_name = "ADDRESS")]
    pub(super) email: Option<EmailAddress>,
    /// The mail account to send from, such as smtps://USER:PASSWORD@HOST
    #[arg(long, value_name = "URL", env = "LASTHOP_SMTP_URL", hide_env_values = true)]
    pub(super) smtp_url: Option<String>,
    /// The sender of the mails [default: your own address]
    #[arg(long, value_name = "ADDRESS")]
    pub(super) from: Option<EmailAddress>,
    /// Tell you in a browser on this computer
    #[arg(long)]
    pub(super) browser: bool,
    #[command(flatten)]
    pub(super) others: OtherContacts,
    /// The ntfy server, for --ntfy [default: https://ntfy.sh]
    #[arg(long, value_name = "URL", requires = "ntfy")]
    pub(super) ntfy_url: Option<String>,
    /// Install a service that starts when you log in [default]
    #[arg(long)]
    pub(super) service: bool,
    /// Leave it to you to run `lasthop serve`
    #[arg(long, conflicts_with = "service")]
    pub(super) no_service: bool,
    /// Add Lasthop to this file of an assistant's MCP servers. May be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) add_to: Vec<PathBuf>,
    /// Only print the entry for your assistant
    #[arg(long, conflicts_with = "add_to")]
    pub(super) no_add: bool,
    /// Your id in Lasthop
    #[arg(long, value_name = "ID", default_value = "me")]
    pub(super) person: PersonId,
    /// Where the watcher listens [default: 127.0.0.1, at 8470 or the next free port]
    #[arg(long, value_name = "ADDRESS")]
    pub(super) listen: Option<SocketAddr>,
}
