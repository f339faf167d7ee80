//! An application's hold on its place. A place that is found free once its land is locked is still
//! free when the transaction commits.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction};
use permit_rules::{Occupation, Period, Phrase, Plan, Town, phrase};

use crate::{
    model::{
        application::Application,
        availability,
        booking::Booking,
        ids::{BookingId, ParcelId},
        parcel::Parcel,
    },
    store::{approved_despite, bookings, land},
};

/// For an application that has no hold. The caller has locked its land, and has found it free.
pub async fn take(transaction: &Transaction, application: &Application, town: &Town) -> Result<()> {
    bookings::add_hold(transaction, &application.id, &application.holds(town)).await
}

/// Makes the hold what the application now says. As for [`take`], if it grows.
pub(super) async fn renew(
    transaction: &Transaction,
    application: &Application,
    town: &Town,
) -> Result<()> {
    bookings::remove(transaction, &application.booking_id()).await?;
    take(transaction, application, town).await
}

/// Empty if the place is free for this plan. What `own` holds already is not in its way, and stays
/// its own whatever has happened to the place since.
pub async fn why_unavailable(
    reader: &Reader,
    (plan, parcel): (&Plan, &Parcel),
    own: Option<&Application>,
    town: &Town,
    now: Timestamp,
) -> Result<Vec<Phrase>> {
    let (id, held) = (&parcel.parcel_id, own.map(|it| it.holds(town)).unwrap_or_default());
    let is_held = |it: &Occupation| held.iter().any(|(place, own)| *place == id && own.covers(it));
    let mut wanted = Vec::from_iter(plan.occasions().zip(plan.occupations(town)));
    wanted.retain(|(_, it)| it.period.ends_at > now && !is_held(it));
    wanted.iter_mut().for_each(|(_, it)| it.period.starts_at = it.period.starts_at.max(now));
    if wanted.is_empty() || parcel.retired {
        return Ok(wanted.first().map(|_| phrase!("refusal.retired")).into_iter().collect());
    }

    let land = land::around(reader, &[id], (plan.span(town), plan.is_shared), own.map(|it| &it.id))
        .await?;
    let blocked = wanted
        .into_iter()
        .filter_map(|(occasion, it)| Some((occasion, it, land.obstacle(id.as_str(), &it)?)));
    Ok(match Vec::from_iter(blocked)[..] {
        [] => Vec::new(),
        [(_, wanted, obstacle)] if !plan.is_repeated() => {
            let mut others = bookings::excluded_by(reader, id, wanted).await?;
            others.retain(|it| own.is_none_or(|own| own.booking_id() != it.id));
            availability::reasons((wanted, obstacle), &others, id, town)
        }
        ref blocked => {
            vec![availability::dates_taken(blocked.iter().map(|it| it.0.day(town)).collect(), plan)]
        }
    })
}

/// The parts of other holds that cannot go with these `parts` of one booking, unless they have ended,
/// or a clerk has approved them in spite of it.
pub async fn against(reader: &Reader, parts: &[Booking], now: Timestamp) -> Result<Vec<Booking>> {
    let Some(first) = parts.first() else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for parcel_id in BTreeSet::from_iter(parts.iter().map(|it| &it.parcel_id)) {
        let here = parts.iter().filter(|it| it.parcel_id == *parcel_id);
        let here = Vec::from_iter(here.map(Booking::occupation));
        found.extend(excluded_by(reader, parcel_id, &here).await?);
    }
    against_among(reader, &first.id, found, now).await
}

/// The bookings on the parcel's land that cannot go with any of `own`, the earliest first.
pub async fn excluded_by(
    reader: &Reader,
    parcel_id: &ParcelId,
    own: &[Occupation],
) -> Result<Vec<Booking>> {
    let spanning = |one: Occupation, other: Occupation| {
        let (starts_at, ends_at) = (
            one.period.starts_at.min(other.period.starts_at),
            one.period.ends_at.max(other.period.ends_at),
        );
        Occupation { period: Period { starts_at, ends_at }, ..one }
    };
    let Some(span) = own.iter().copied().reduce(spanning) else { return Ok(Vec::new()) };
    let mut found = bookings::excluded_by(reader, parcel_id, span).await?;
    found.retain(|other| own.iter().any(|it| it.excludes(&other.occupation())));
    Ok(found)
}

/// [`against`], for a caller that has read the overlapping bookings already.
pub(super) async fn against_among(
    reader: &Reader,
    booking: &BookingId,
    mut overlapping: Vec<Booking>,
    now: Timestamp,
) -> Result<Vec<Booking>> {
    overlapping.retain(|it| it.is_live_hold_besides(booking, now));
    if !overlapping.is_empty() {
        let approved = approved_despite::holds(reader, booking).await?;
        overlapping.retain(|it| !approved.contains(&it.id));
    }
    Ok(overlapping)
}
