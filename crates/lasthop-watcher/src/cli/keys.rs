use anyhow::Result;
use clap::Subcommand;
use lasthop_serve::process::{print, printable};

use crate::{
    api_keys::{Issued, Role},
    people::PersonId,
    watcher::Watcher,
};

#[derive(Subcommand)]
pub enum Command {
    /// Print a new API key
    Create {
        /// Who will use it, for your own records
        name: String,
        #[arg(long, default_value = "host")]
        role: Role,
        /// Make it this person's key for /mcp, in place of their earlier one
        #[arg(long, value_name = "ID", conflicts_with = "role")]
        person: Option<PersonId>,
    },
    /// List the keys, by id
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// End a key, at once and at every node
    Revoke {
        /// From `key list`
        id: String,
    },
}

impl Command {
    pub async fn run(self, watcher: &Watcher) -> Result<()> {
        match self {
            Self::Create { name, person: Some(person), .. } => {
                print(watcher.replace_key_of(&person, &name).await?.reveal())
            }
            Self::Create { name, role, .. } => {
                print(crate::api_keys::create(&watcher.database, &name, role).await?.reveal())
            }
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&watcher.keys().await?)?)
            }
            Self::List { json: false } => watcher.keys().await?.iter().try_for_each(
                |Issued { id, created_at, role, name, person }| {
                    let whose =
                        person.as_ref().map_or(String::new(), |person| format!(" ({person})"));
                    print(printable(&format!("{id}  {created_at:.0}  {role:8}  {name}{whose}")))
                },
            ),
            Self::Revoke { id } => print(format_args!(
                "revoked the key of {}",
                printable(&watcher.revoke_key(&id).await?)
            )),
        }
    }
}
