//! The commands that work on an open database.

use anyhow::Result;
use clap::Subcommand;
use lasthop_serve::process::print;

use super::{
    calendar, cases, citizens, clerks, discrepancies,
    handles::Handles,
    papers,
    parcels::Parcels,
    show::{dossier, print_outline},
    tokens::Token,
};
use crate::model::{ids::ApplicationRef, principal::Principal};

#[derive(Subcommand)]
pub enum Admin {
    /// Who may open the desk
    #[command(subcommand)]
    Clerk(clerks::Command),
    /// All that is stored about one citizen
    #[command(subcommand)]
    Citizen(citizens::Command),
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
        id: ApplicationRef,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List money that does not add up, with its cause
    Discrepancies(discrepancies::Flags),
    #[command(flatten)]
    Papers(papers::Papers),
}

impl Admin {
    pub async fn execute(self, handles: &Handles) -> Result<()> {
        let clerk = Principal::command_line();
        handles.payments.classify().await?;
        match self {
            Self::Clerk(command) => command.execute(&handles.clerks, &clerk).await,
            Self::Citizen(command) => command.execute(&handles.citizens, &clerk).await,
            Self::Token(command) => command.execute(&handles.tokens).await,
            Self::Parcels(command) => command.execute(handles).await,
            Self::Case(command) => command.execute(handles, &clerk).await,
            Self::Calendar(command) => command.execute(handles, &clerk).await,
            Self::Show { id, json: true } => {
                print(format_args!("{:#}", dossier(handles, &id).await?))
            }
            Self::Show { id, json: false } => print_outline(&dossier(handles, &id).await?),
            Self::Discrepancies(flags) => flags.execute(handles, &clerk).await,
            Self::Papers(command) => command.execute(handles).await,
        }
    }
}
