//! An application's hold on its place. A place that is found free once its land is locked is still
//! free when the transaction commits.

use jiff::Timestamp;
use lasthop_db::{Reader, Transaction};
use permit_rules::{Phrase, Plan, Refusal, Town};

use crate::{
    model::{
        application::Application,
        availability,
        booking::Booking,
        error::Result,
        ids::{BookingId, ParcelId},
    },
    store::{approved_despite, bookings, locks::LAND},
};

/// Refuses if the place is not free. The caller has locked its land.
pub async fn take(transaction: &Transaction, application: &Application, town: &Town) -> Result<()> {
    let Application { id, parcel_id, plan, .. } = application;
    debug_assert!(LAND.is_held(transaction, parcel_id));
    Refusal::if_any(why_unavailable(transaction, parcel_id, plan, town).await?)?;
    Ok(bookings::add_hold(transaction, id, parcel_id, plan.held(town)).await?)
}

/// Empty if the place is free for this plan.
pub async fn why_unavailable(
    reader: &Reader,
    parcel_id: &ParcelId,
    plan: &Plan,
    town: &Town,
) -> lasthop_db::Result<Vec<Phrase>> {
    let in_the_way = bookings::during(reader, parcel_id, plan.held(town)).await?;
    Ok(availability::reasons(&in_the_way, parcel_id, town))
}

/// The other holds on a booking's land and in its time, unless they have ended, or a clerk has
/// approved them in spite of it.
pub async fn against(
    reader: &Reader,
    booking: &Booking,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    let overlapping = bookings::during(reader, &booking.parcel_id, booking.period).await?;
    against_among(reader, &booking.id, overlapping, now).await
}

/// [`against`], for a caller that has read the overlapping bookings already.
pub(super) async fn against_among(
    reader: &Reader,
    booking: &BookingId,
    mut overlapping: Vec<Booking>,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    overlapping.retain(|it| it.is_live_hold_besides(booking, now));
    if !overlapping.is_empty() {
        let approved = approved_despite::holds(reader, booking).await?;
        overlapping.retain(|it| !approved.contains(&it.id));
    }
    Ok(overlapping)
}
