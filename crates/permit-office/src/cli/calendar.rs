//! `permit-office calendar`.

use anyhow::{Result, bail, ensure};
use clap::Subcommand;
use lasthop_serve::process::{print, printable};
use permit_rules::Town;

use super::handles::Handles;
use crate::{
    intake::places,
    model::{
        application::Application,
        booking::{Booking, Holder},
        cancellation::{Choice, Loss, Offer},
        error::Error,
        ids::{BookingId, ParcelId},
        principal::Principal,
    },
    store::bookings,
};

#[derive(Subcommand)]
pub enum Command {
    /// List the holds and closures on a parcel's land that have not ended
    Show { parcel_id: ParcelId },
    /// Close a parcel for a period. Applications that hold it already are listed, for `cancel`
    Close {
        parcel_id: ParcelId,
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
    /// List the holds in a closure with their refunds, and then cancel them
    Cancel {
        /// A closure's id; or an application, to cancel those that clash with it
        standing: BookingId,
        /// The code that came with the list. Without it, nothing is cancelled
        #[arg(long, value_name = "CODE", requires = "reason")]
        shown: Option<String>,
        /// For the citizens
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<String>,
        /// Leave this application as it is. May be given several times
        #[arg(long, value_name = "REFERENCE")]
        keep: Vec<String>,
    },
    /// List the holds that are on the same land at the same time, or in a closure
    Clashes,
    /// End a closure
    Lift {
        /// From `calendar show`
        closure_id: BookingId,
    },
}

impl Command {
    pub async fn execute(self, handles: &Handles, clerk: &Principal) -> Result<()> {
        let Handles { database, catalogue, calendar, .. } = handles;
        let now = handles.clock.now();
        let line = |Booking { id, period, place, area, holder, .. }: &Booking| {
            let (period, place) = (period.in_words(&catalogue.town), printable(place));
            match holder {
                Holder::Application { reference } => {
                    let area = area.map(|area| format!("  {} m²", area.m2())).unwrap_or_default();
                    format!("{id}  {period}  {place}  {reference}{area}")
                }
                Holder::Closure { reason, closed_by } => {
                    format!("{id}  {period}  {place}  closed by {closed_by}: {reason}")
                }
            }
        };
        match self {
            Self::Show { parcel_id } => {
                let parcel = places::find(database, &parcel_id).await?;
                let upcoming = bookings::upcoming(database, &parcel.parcel_id, now).await?;
                upcoming.iter().map(line).try_for_each(print)
            }
            Self::Close { parcel_id, from, until, reason } => {
                let id = calendar.close(clerk, &parcel_id, &from, &until, &reason).await?;
                print(&id)?;
                show(&calendar.offer_to_cancel(&id).await?, &catalogue.town)
            }
            Self::Cancel { standing, shown, reason, keep } => {
                let offer = calendar.offer_to_cancel(&standing).await?;
                match shown.zip(reason) {
                    _ if offer.losses.is_empty() => print("no booking is left to cancel"),
                    None => show(&offer, &catalogue.town),
                    Some((shown, reason)) => {
                        cancel(handles, clerk, &offer, [&shown, &reason], &keep).await
                    }
                }
            }
            Self::Clashes => {
                for clash in bookings::clashes(database, now).await? {
                    if let Some([one, other]) = clash.parts(database, now).await? {
                        print(format_args!("{}  clashes with  {}", line(&other), line(&one)))?;
                    }
                }
                for (closure, holds) in calendar.closures_with_holds().await? {
                    for hold in holds {
                        print(format_args!("{}  falls in  {}", line(&hold), line(&closure)))?;
                    }
                }
                Ok(())
            }
            Self::Lift { closure_id } => Ok(calendar.lift(clerk, &closure_id).await?),
        }
    }
}

fn with_refund(loss: &Loss, town: &Town) -> String {
    let Application { reference, place, case, .. } = &loss.application;
    let days = Vec::from_iter(
        loss.occasions.iter().map(|it| it.as_an_item(town).for_a_person(town.language())),
    );
    let part = match days[..] {
        _ if loss.is_whole() => String::new(),
        [] => "  only its open change".into(),
        _ => format!("  only {}", days.join("; ")),
    };
    format!("{reference}  {}{part}  refund {}", printable(place), case.currency().of(loss.refund))
}

fn show(offer: &Offer, town: &Town) -> Result<()> {
    if offer.losses.is_empty() {
        return Ok(());
    }
    offer
        .losses
        .iter()
        .try_for_each(|it| print(format_args!("still held: {}", with_refund(it, town))))?;
    let (id, shown) = (&offer.stays.id, offer.fingerprint());
    print(format_args!(
        "to cancel them: permit-office calendar cancel {id} --shown {shown} --reason TEXT"
    ))
}

async fn cancel(
    Handles { calendar, catalogue, .. }: &Handles,
    clerk: &Principal,
    offer: &Offer,
    [shown, reason]: [&str; 2],
    keep: &[String],
) -> Result<()> {
    let town = &catalogue.town;
    let is_named = |Loss { application: it, .. }: &Loss, name: &str| {
        [it.id.as_str(), &it.reference].contains(&name)
    };
    for name in keep {
        let is_listed = offer.losses.iter().any(|it| is_named(it, name));
        ensure!(is_listed, "--keep: {name:?} is not among the bookings, so nothing was cancelled");
    }
    let chosen = offer.losses.iter().filter(|it| !keep.iter().any(|name| is_named(it, name)));
    let chosen = Vec::from_iter(chosen);
    if chosen.is_empty() {
        return print("no booking is left to cancel");
    }
    let choice = Choice {
        shown,
        reason,
        application_ids: chosen.iter().map(|it| it.application.id.clone()).collect(),
    };
    let booking_id = &offer.stays.id;
    match calendar.cancel_holds(clerk, booking_id, choice).await {
        Err(Error::Stale) => {
            show(&calendar.offer_to_cancel(booking_id).await?, town)?;
            bail!("the bookings or their refunds have changed, so nothing was cancelled");
        }
        outcome => outcome?,
    }
    chosen
        .into_iter()
        .try_for_each(|it| print(format_args!("cancelled: {}", with_refund(it, town))))
}
