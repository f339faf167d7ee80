//! Bookings that cannot all go ahead. No booking clashes when it is made, but a closure, an import
//! or an upgrade can make it clash later.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};

use super::handle::Calendar;
use crate::{
    cases::{holds, locking},
    model::{application::Application, booking::Booking, ids::BookingId},
    store::{applications, bookings},
};

impl Calendar {
    /// Each closure that has holds in it, with those holds. The soonest comes first.
    pub async fn closures_with_holds(&self) -> Result<Vec<(Booking, Vec<Booking>)>> {
        let (now, mut found) = (self.cases.clock.now(), Vec::new());
        for closure in bookings::upcoming_closures(&self.database, now).await? {
            let holds = holds::against(&self.database, &closure, now).await?;
            if !holds.is_empty() {
                found.push((closure, holds));
            }
        }
        Ok(found)
    }
}

/// Locks the booking's land, and the applications that hold it in that time. Gives the booking, if
/// it still stands by then.
pub async fn lock_booking(
    transaction: &Transaction,
    id: &BookingId,
    now: Timestamp,
) -> Result<Option<Booking>> {
    let Some(booking) = bookings::find(transaction, id).await? else { return Ok(None) };
    locking::land_and_holders(transaction, &booking.parcel_id, booking.period, now).await?;
    bookings::find(transaction, id).await
}

/// The applications whose hold clashes with `booking`, and whose event is not over.
pub async fn applications_in(
    reader: &Reader,
    booking: &Booking,
    now: Timestamp,
) -> Result<Vec<Application>> {
    let mut clashing = Vec::new();
    for hold in holds::against(reader, booking, now).await? {
        clashing.push(applications::existing(reader, &hold.application_id()).await?);
    }
    clashing.retain(|application| now < application.plan.ends_at);
    Ok(clashing)
}
