//! Locks what a use case is about to change, and only then reads it.

use lasthop_db::{Result, Transaction};
use permit_rules::Period;

use crate::{
    cases::lookup,
    model::{
        application::Application,
        booking::Booking,
        error,
        ids::{ApplicationId, ApplicationRef, ParcelId},
        principal::{Citizen, Principal},
    },
    store::{
        applications, bookings,
        locks::{APPLICATION, LAND, PRINCIPAL, REGISTER, WHOLE},
        overlaps,
    },
};

/// For an id that another row refers to.
pub async fn existing(transaction: &Transaction, id: &ApplicationId) -> Result<Application> {
    APPLICATION.take(transaction, [id]).await?;
    applications::existing(transaction, id).await
}

/// [`lookup::named`], locked.
pub async fn named(transaction: &Transaction, id: &ApplicationRef) -> error::Result<Application> {
    APPLICATION.take(transaction, [id.as_str().trim()]).await?;
    let found = lookup::named(transaction, id).await?;
    if APPLICATION.is_held(transaction, &found.id) {
        return Ok(found);
    }
    // It was named by its reference, which has locked no row.
    APPLICATION.take_late(transaction, [&found.id]).await?;
    Ok(applications::existing(transaction, &found.id).await?)
}

/// [`lookup::owned`], locked.
pub async fn owned(
    transaction: &Transaction,
    citizen: &Citizen,
    id: &ApplicationId,
) -> error::Result<Application> {
    APPLICATION.take(transaction, [id]).await?;
    lookup::owned(transaction, citizen, &id.into()).await
}

pub async fn principal(transaction: &Transaction, principal: &Principal) -> Result<()> {
    PRINCIPAL.take(transaction, [principal.to_string()]).await
}

/// Keeps imports out. [`land`] does that too, so this is for a caller that locks more in between.
pub async fn share_register(transaction: &Transaction) -> Result<()> {
    REGISTER.shared().take(transaction, WHOLE).await
}

/// The parcel and those that overlap it. Nobody else can then add a booking on that land.
pub async fn land(transaction: &Transaction, parcel_id: &ParcelId) -> Result<()> {
    share_register(transaction).await?;
    let parcel_id = ParcelId::from(parcel_id.as_str().trim());
    let overlapping = overlaps::of(transaction, &parcel_id).await?;
    LAND.take(transaction, overlapping.into_iter().chain([parcel_id])).await
}

/// The land, and every application that holds a part of it in the period.
pub async fn land_and_holders(
    transaction: &Transaction,
    parcel_id: &ParcelId,
    period: Period,
) -> Result<()> {
    land(transaction, parcel_id).await?;
    let mut holds = bookings::during(transaction, parcel_id, period).await?;
    holds.retain(|it| !it.is_closure());
    APPLICATION.take(transaction, holds.iter().map(Booking::application_id)).await
}
