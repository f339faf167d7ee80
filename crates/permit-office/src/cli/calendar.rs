//! `permit-office calendar`.

use anyhow::Result;
use clap::Subcommand;
use lasthop_serve::process::print;

use crate::{
    Office, Parcel,
    calendar::{self, Booking, Holder},
    principals::Principal,
};

#[derive(Subcommand)]
pub enum Command {
    /// List a parcel's holds and closures that have not ended
    Show { parcel_id: String },
    /// Close a parcel for a period. Applications that hold it already are listed, and keep it
    Close {
        parcel_id: String,
        /// A date, or a date and time such as 2027-06-12T14:00
        #[arg(long, value_name = "WHEN")]
        from: String,
        /// A date here includes that whole day
        #[arg(long, value_name = "WHEN")]
        until: String,
        /// For other clerks. Citizens are told only that it is closed
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
    },
    /// End a closure
    Lift {
        /// From `calendar show`
        closure_id: String,
    },
}

impl Command {
    pub async fn execute(self, office: &Office, clerk: &Principal) -> Result<()> {
        let line = |Booking { id, period, holder }: Booking| {
            let period = period.in_words(&office.catalogue.town);
            match holder {
                Holder::Application { id, reference } => format!("{id}  {period}  {reference}"),
                Holder::Closure { reason, closed_by } => {
                    format!("{id}  {period}  closed by {closed_by}: {reason}")
                }
            }
        };
        match self {
            Self::Show { parcel_id } => {
                let parcel = Parcel::find(&office.database, &parcel_id).await?;
                let upcoming =
                    calendar::upcoming(&office.database, &parcel.parcel_id, office.clock.now());
                upcoming.await?.into_iter().map(line).try_for_each(print)
            }
            Self::Close { parcel_id, from, until, reason } => {
                let closing =
                    office.close_parcel(clerk, &parcel_id, &from, &until, &reason).await?;
                print(closing.id)?;
                let mut overlapped = closing.overlapped.into_iter().map(line);
                overlapped.try_for_each(|held| print(format_args!("still held: {held}")))
            }
            Self::Lift { closure_id } => Ok(office.lift_closure(&closure_id).await?),
        }
    }
}
