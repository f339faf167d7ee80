//! Stores a register: all of it or nothing. No import removes a parcel, so none loses a booking.

use std::collections::HashSet;

use jiff::Timestamp;
use lasthop_db::{Database, Reader, Result, Transaction};
use permit_register::{Changes, Comparison, ImportReport, Register};

use super::overlap_search::OverlapSearch;
use crate::{
    model::ids::ParcelId,
    store::{
        bookings,
        counters::IMPORTS,
        imports,
        locks::{REGISTER, WHOLE},
        overlaps, parcel_columns,
    },
};

pub async fn import_parcels(
    database: &Database,
    register: &Register,
    now: Timestamp,
) -> Result<ImportReport> {
    let transaction = database.write().await?;
    transaction.allow_pauses().await?;
    REGISTER.take(&transaction, WHOLE).await?;
    let (mut report, changes) = compare(&transaction, register, now).await?;
    if report.added + report.changed == 0 {
        return Ok(report);
    }
    let search = OverlapSearch::start(&transaction, changes.outlines()).await?;

    let mut columns = HashSet::new();
    let records = changes.records().inspect(|it| columns.extend(it.attributes.keys().copied()));
    imports::write(&transaction, records).await?;
    if report.changed > 0 {
        remove_unused_columns(&transaction, &columns).await?;
    }
    parcel_columns::add(&transaction, columns).await?;

    let overlaps = search.finish(&transaction).await?;
    if overlaps > 0 {
        report.remark(format!("{overlaps} pairs share land, and exclude each other"));
        let clashes = bookings::clashes(&transaction, now).await?.len();
        if clashes > 0 {
            let advice = "see `permit-office calendar clashes`";
            report.remark(format!("{clashes} pairs of bookings clash: {advice}"));
        }
    }
    IMPORTS.next(&transaction).await?;
    transaction.commit().await?;
    Ok(report)
}

/// What [`import_parcels`] would report, except for overlaps and clashes.
pub async fn dry_run(reader: &Reader, register: &Register, now: Timestamp) -> Result<ImportReport> {
    Ok(compare(reader, register, now).await?.0)
}

/// Finds the overlaps and columns of a register that an earlier release stored. The upgrade step is
/// removed in the same commit, so another node waits here, and after a crash it is done again.
pub async fn find_overlaps_after_upgrade(database: &Database) -> Result<()> {
    if !overlaps::is_upgrade_due(database).await? {
        return Ok(());
    }
    let transaction = database.write().await?;
    transaction.allow_pauses().await?;
    REGISTER.take(&transaction, WHOLE).await?;
    if !overlaps::claim_upgrade(&transaction).await? {
        return Ok(());
    }
    let search = OverlapSearch::start_for_all(&transaction).await?;
    let columns = parcel_columns::in_use(&transaction).await?;
    let columns = HashSet::from_iter(columns.iter().map(String::as_str));
    parcel_columns::add(&transaction, columns).await?;
    let pairs = search.finish(&transaction).await?;
    transaction.commit().await?;
    tracing::info!(pairs, "found the parcels that share land");
    Ok(())
}

async fn compare<'a>(
    reader: &Reader,
    register: &'a Register,
    now: Timestamp,
) -> Result<(ImportReport, Changes<'a>)> {
    let booked = imports::booked_parcels(reader, now).await?;
    let mut comparison = Comparison::new(register);
    imports::for_each_stored(reader, |parcel| comparison.add(parcel)).await?;
    Ok(comparison.finish(&booked.iter().map(ParcelId::as_str).collect()))
}

/// A replaced parcel may have been the last with a value in some column. The `written` columns are
/// known to be in use, which mostly spares reading the whole register.
async fn remove_unused_columns(transaction: &Transaction, written: &HashSet<&str>) -> Result<()> {
    let mut doubtful = parcel_columns::all(transaction).await?;
    doubtful.retain(|name| !written.contains(&**name));
    if doubtful.is_empty() {
        return Ok(());
    }
    let in_use = parcel_columns::in_use(transaction).await?;
    doubtful.retain(|name| !in_use.contains(name));
    for name in doubtful {
        parcel_columns::remove(transaction, &name).await?;
    }
    Ok(())
}
