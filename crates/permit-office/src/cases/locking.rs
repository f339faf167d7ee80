//! Locks what a use case is about to change, and only then reads it.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use lasthop_db::{Database, Error, Result, Transaction};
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

/// As long as PostgreSQL lets a statement wait for a lock.
const IMPORT_TIMEOUT: Duration = Duration::from_secs(25);
const IMPORT_POLL_INTERVAL: Duration = Duration::from_millis(200);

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

/// Begins a transaction that keeps imports out, and so may lock [`land`]. It waits for an import
/// without holding a connection, since payments and decisions need those meanwhile.
pub async fn begin_for_land(database: &Database) -> Result<Transaction> {
    let started = Instant::now();
    loop {
        let transaction = database.write().await?;
        REGISTER.shared().take_free(&transaction, WHOLE).await?;
        if REGISTER.is_held(&transaction, WHOLE[0]) {
            return Ok(transaction);
        }
        drop(transaction);
        if started.elapsed() >= IMPORT_TIMEOUT {
            return Err(Error::Busy);
        }
        tokio::time::sleep(IMPORT_POLL_INTERVAL).await;
    }
}

/// The parcel and those that overlap it. Nobody else can then add a booking on that land.
pub async fn land(transaction: &Transaction, parcel_id: &ParcelId) -> Result<()> {
    debug_assert!(REGISTER.is_held(transaction, WHOLE[0]), "use `begin_for_land`");
    let parcel_id = ParcelId::from(parcel_id.as_str().trim());
    let overlapping = overlaps::of(transaction, &parcel_id).await?;
    LAND.take(transaction, overlapping.into_iter().chain([parcel_id])).await
}

/// The land, and every application that holds a part of it in what is left of the period. Says how
/// many those are.
pub async fn land_and_holders(
    transaction: &Transaction,
    parcel_id: &ParcelId,
    period: Period,
    now: Timestamp,
) -> Result<usize> {
    land(transaction, parcel_id).await?;
    let left = Period { starts_at: period.starts_at.max(now), ..period };
    let mut holds = bookings::during(transaction, parcel_id, left).await?;
    holds.retain(|it| !it.is_closure());
    APPLICATION.take(transaction, holds.iter().map(Booking::application_id)).await?;
    Ok(holds.len())
}
