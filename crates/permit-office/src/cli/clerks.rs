//! `permit-office clerk`.

use anyhow::Result;
use clap::Subcommand;
use lasthop_serve::process::print;

use crate::{
    identity::{Clerks, ListedClerk},
    model::principal::Principal,
};

#[derive(Subcommand)]
pub enum Command {
    /// Print a link at which a clerk makes their passkey. It works once, for 7 days
    Invite {
        /// As the history is to show it
        name: String,
    },
    /// List the clerks who have an account, an invitation or a token
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// End a clerk's account, invitation, tokens and sign-ins
    Remove { name: String },
}

impl Command {
    pub async fn execute(self, clerks: &Clerks, by: &Principal) -> Result<()> {
        match self {
            Self::Invite { name } => {
                let link = clerks.invite(&name).await?;
                let all = clerks.list().await?;
                if all.iter().any(|clerk| clerk.name == name.trim() && clerk.joined_at.is_some()) {
                    eprintln!(
                        "There is a clerk of that name. Whoever uses this link takes their place."
                    );
                }
                print(link)
            }
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&clerks.list().await?)?)
            }
            Self::List { json: false } => clerks.list().await?.iter().try_for_each(|clerk| {
                let ListedClerk { name, joined_at, is_invited, has_token } = clerk;
                let ways = [
                    (joined_at.is_some(), "account"),
                    (*is_invited, "invitation"),
                    (*has_token, "token"),
                ];
                let ways =
                    Vec::from_iter(ways.into_iter().filter_map(|(has, way)| has.then_some(way)));
                print(format_args!("{name}  ({})", ways.join(", ")))
            }),
            Self::Remove { name } => {
                clerks.remove(by, &name).await?;
                print(format_args!("removed {}", name.trim()))
            }
        }
    }
}
