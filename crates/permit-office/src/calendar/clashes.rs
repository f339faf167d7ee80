//! Bookings that cannot all go ahead. None is ever made so, but a closure, an import or an upgrade
//! can leave them.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, sql};

use super::{Booking, during};

/// The other holds on a booking's land and in its time, unless they have ended, or a clerk has
/// approved them in spite of it.
pub async fn holds_against(
    reader: &Reader,
    booking: &Booking,
    now: Timestamp,
) -> Result<Vec<Booking>> {
    let mut holds = during(reader, &booking.parcel_id, booking.period).await?;
    let excepted: Vec<String> =
        sql("SELECT application_id FROM approved_despite WHERE booking_id = $1")
            .bind(&booking.id)
            .all(reader, |row| row.get("application_id"))
            .await?;
    holds.retain(|it| !it.is_closure() && it.id != booking.id && it.period.ends_at > now);
    holds.retain(|it| !excepted.contains(&it.id));
    Ok(holds)
}

/// The ids of two holds on the same land at the same time, the one that was made first in front.
/// The soonest pair comes first.
pub async fn double_bookings(reader: &Reader, now: Timestamp) -> Result<Vec<[String; 2]>> {
    sql("SELECT earlier.id AS earlier, later.id AS later FROM parcel_overlaps
         JOIN bookings AS one ON one.parcel_id = parcel_overlaps.parcel_id
         JOIN bookings AS other ON other.parcel_id = other_id
             AND other.ends_at > one.starts_at AND other.starts_at < one.ends_at
         JOIN applications AS earlier ON earlier.id = one.application_id
         JOIN applications AS later ON later.id = other.application_id
         WHERE one.ends_at > $1 AND other.ends_at > $1 AND earlier.number < later.number
         ORDER BY one.starts_at, earlier.number, later.number")
    .bind(now)
    .all(reader, |row| Ok([row.get("earlier")?, row.get("later")?]))
    .await
}

/// Each closure that has holds in it, with those. The soonest comes first.
pub async fn closures_with_holds(
    reader: &Reader,
    now: Timestamp,
) -> Result<Vec<(Booking, Vec<Booking>)>> {
    let closures =
        sql("SELECT bookings.*, name FROM bookings JOIN parcels ON parcels.id = parcel_id
         WHERE application_id IS NULL AND ends_at > $1 ORDER BY starts_at, bookings.id");
    let mut found = Vec::new();
    for closure in closures.bind(now).all(reader, Booking::read).await? {
        let holds = holds_against(reader, &closure, now).await?;
        if !holds.is_empty() {
            found.push((closure, holds));
        }
    }
    Ok(found)
}
