use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use lasthop_db::Database;
use lasthop_serve::process::{print, printable};

use crate::{
    model::{
        api_key::{self, ApiKey},
        person::PersonId,
    },
    people::keys,
    store::api_keys,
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

#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    /// Calls the API, and may read /metrics
    Host,
    /// Opens the page at /operator, and may read /metrics
    Operator,
    /// Only reads /metrics
    Metrics,
}

impl From<Role> for api_key::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Host => Self::Host,
            Role::Operator => Self::Operator,
            Role::Metrics => Self::Metrics,
        }
    }
}

impl Command {
    pub async fn run(self, database: &Database) -> Result<()> {
        match self {
            Self::Create { name, person: Some(person), .. } => {
                print(keys::replace_for_person(database, &person, &name).await?.reveal())
            }
            Self::Create { name, role, .. } => {
                print(keys::create(database, &name, role.into()).await?.reveal())
            }
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&api_keys::all(database).await?)?)
            }
            Self::List { json: false } => api_keys::all(database).await?.iter().try_for_each(
                |ApiKey { id, created_at, role, name, person }| {
                    let whose =
                        person.as_ref().map_or(String::new(), |person| format!(" ({person})"));
                    print(printable(&format!("{id}  {created_at:.0}  {role:8}  {name}{whose}")))
                },
            ),
            Self::Revoke { id } => print(format_args!(
                "revoked the key of {}",
                printable(&keys::revoke(database, &id).await?)
            )),
        }
    }
}
