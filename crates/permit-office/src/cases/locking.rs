//! Locks what a use case is about to change, and only then reads it.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use lasthop_db::{Database, Error, Result, Transaction};
use permit_rules::Occupation;

use crate::{
    cases::{holds, lookup},
    model::{
        application::Application,
        booking::Booking,
        error,
        ids::{ApplicationId, ApplicationRef, ParcelId},
        principal::{Citizen, Principal},
    },
    store::{
        applications,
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

/// The parcels and those that overlap them. Nobody else can then add a booking on that land.
pub async fn land(transaction: &Transaction, parcels: &[&ParcelId]) -> Result<()> {
    debug_assert!(REGISTER.is_held(transaction, WHOLE[0]), "use `begin_for_land`");
    let mut all = Vec::new();
    for parcel_id in
        BTreeSet::from_iter(parcels.iter().map(|id| ParcelId::from(id.as_str().trim())))
    {
        all.extend(overlaps::of(transaction, &parcel_id).await?.into_iter().chain([parcel_id]));
    }
    LAND.take(transaction, all).await
}

/// An application, with the land that it is to take: `wanted`, or else what it has in hand.
pub async fn with_land(
    transaction: &Transaction,
    id: &ApplicationRef,
    wanted: Option<&ParcelId>,
) -> error::Result<Application> {
    let seen = lookup::named(transaction, id).await?;
    land(transaction, &[wanted.unwrap_or(seen.in_hand().1)]).await?;
    let application = existing(transaction, &seen.id).await?;
    // It may have moved before it was locked.
    let is_on_that_land = wanted.is_some() || application.in_hand().1 == seen.in_hand().1;
    is_on_that_land.then_some(application).ok_or(error::Error::Stale)
}

/// The land of these parts of a booking, and every application whose hold cannot go with what is
/// left of them. Says how many those are.
pub async fn land_and_holders(
    transaction: &Transaction,
    parts: &[(&ParcelId, Occupation)],
    now: Timestamp,
) -> Result<usize> {
    let parcels = BTreeSet::from_iter(parts.iter().map(|(parcel_id, _)| *parcel_id));
    land(transaction, &Vec::from_iter(parcels.clone())).await?;
    let (all, mut holders) = (Vec::from_iter(parts.iter().map(|(_, it)| *it)), BTreeSet::new());
    for parcel_id in parcels {
        let found = holds::excluded_by(transaction, parcel_id, &all).await?;
        let live = found.iter().filter(|it| !it.is_closure() && it.period.ends_at > now);
        holders.extend(live.map(Booking::application_id));
    }
    APPLICATION.take(transaction, &holders).await?;
    Ok(holders.len())
}
