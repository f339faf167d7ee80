//! `permit-office token`.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};
use lasthop_serve::process::print;

use crate::{
    identity::Tokens,
    model::{ids::TokenId, principal::Role},
};

#[derive(Subcommand)]
pub enum Token {
    /// Print a new token
    Create {
        /// Whose it is. A second token for the same name and role is for the same person
        name: String,
        #[arg(long)]
        role: TokenRole,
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
        id: TokenId,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TokenRole {
    /// Applies, and sees their own applications
    Citizen,
    /// Decides
    Clerk,
    /// Subscribes to any application's decisions, redeems tickets and posts receipts
    Watcher,
    /// Only reads /metrics
    Metrics,
}

impl From<TokenRole> for Role {
    fn from(role: TokenRole) -> Self {
        match role {
            TokenRole::Citizen => Self::Citizen,
            TokenRole::Clerk => Self::Clerk,
            TokenRole::Watcher => Self::Watcher,
            TokenRole::Metrics => Self::Metrics,
        }
    }
}

impl Token {
    pub async fn execute(self, tokens: &Tokens) -> Result<()> {
        match self {
            Self::Create { name, role } => print(tokens.create(&name, role.into()).await?.reveal()),
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&tokens.list().await?)?)
            }
            Self::List { json: false } => tokens.list().await?.iter().try_for_each(|token| {
                print(format_args!(
                    "{}  {:.0}  {:7}  {}",
                    token.id, token.created_at, token.role, token.name
                ))
            }),
            Self::Revoke { id } => {
                print(format_args!("revoked a token of {}", tokens.revoke(&id).await?))
            }
        }
    }
}
