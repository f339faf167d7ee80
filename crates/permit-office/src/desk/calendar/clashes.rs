//! Bookings that cannot all go ahead. No booking clashes when it is made, but a closure, an import
//! or an upgrade can make it clash later.

use std::collections::HashMap;

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};

use crate::{
    cases::{holds, locking},
    model::{application::Application, booking::Booking, ids::BookingId},
    store::{applications, bookings},
};

/// Locks the booking's land, and the applications that hold it in that time. Gives the booking's
/// parts, if it still stands by then.
pub async fn lock_booking(
    transaction: &Transaction,
    id: &BookingId,
    now: Timestamp,
) -> Result<Vec<Booking>> {
    let seen = bookings::find(transaction, id).await?;
    let taken = Vec::from_iter(seen.iter().map(|it| (&it.parcel_id, it.occupation())));
    locking::land_and_holders(transaction, &taken, now).await?;
    // A hold may have moved meanwhile, to land that is not locked.
    let mut parts = bookings::find(transaction, id).await?;
    parts.retain(|it| taken.contains(&(&it.parcel_id, it.occupation())));
    Ok(parts)
}

/// The applications whose hold clashes with these parts of a booking, and whose event is not over.
/// Each comes with its own parts that do.
pub async fn applications_in(
    reader: &Reader,
    parts: &[Booking],
    now: Timestamp,
) -> Result<Vec<(Application, Vec<Booking>)>> {
    let (mut clashing, mut positions) = (Vec::new(), HashMap::new());
    for hold in holds::against(reader, parts, now).await? {
        let at = *positions.entry(hold.id.clone()).or_insert(clashing.len());
        if at == clashing.len() {
            clashing
                .push((applications::existing(reader, &hold.application_id()).await?, Vec::new()));
        }
        clashing[at].1.push(hold);
    }
    clashing.retain(|(application, _)| now < application.plan.ends_at());
    Ok(clashing)
}
