//! What an import reads from the `parcels` table, and writes to it.

use std::sync::LazyLock;

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use permit_register::{ParcelRecord, StoredParcel, searchable};

use crate::{
    model::{ids::ParcelId, parcel::Parcel},
    store::parcels::ROWS_PER_PAGE,
};

/// Each statement costs a round trip, but SQLite's time to bind grows with the square of its values.
const ROWS_PER_STATEMENT: usize = 32;
#[rustfmt::skip]
const COLUMNS: [&str; 12] = [
    "id", "name", "search_name", "area_m2", "lon", "lat", "register_id", "ground_hash", "content_hash",
    "attributes", "geometry", "usable_m2",
];

/// The parcels with a booking that has not ended.
pub async fn booked_parcels(reader: &Reader, now: Timestamp) -> Result<Vec<ParcelId>> {
    sql("SELECT DISTINCT parcel_id FROM bookings WHERE ends_at > $1").bind(now).all(reader).await
}

pub async fn for_each_stored(reader: &Reader, mut visit: impl FnMut(&StoredParcel)) -> Result<()> {
    #[derive(FromRow)]
    struct Stored {
        #[row(flatten)]
        parcel: Parcel,
        register_id: Option<String>,
        ground_hash: i64,
        content_hash: i64,
    }
    let mut after = ParcelId::from("");
    loop {
        let page = sql("SELECT id, name, area_m2, usable_m2, retired, lon, lat, register_id, ground_hash, content_hash
             FROM parcels WHERE id > $1 ORDER BY id LIMIT $2");
        let page: Vec<Stored> = page.bind(&after).bind(ROWS_PER_PAGE).all(reader).await?;
        if page.is_empty() {
            return Ok(());
        }
        for Stored { parcel, register_id, ground_hash, content_hash } in page {
            visit(&StoredParcel {
                id: parcel.parcel_id.as_str(),
                name: &parcel.name,
                area_m2: parcel.area_m2,
                centre: parcel.centre(),
                register_id: register_id.as_deref(),
                ground_hash,
                content_hash,
            });
            after = parcel.parcel_id;
        }
    }
}

/// Adds or replaces the parcels, and holds only one statement's worth of them at a time.
pub async fn write(
    transaction: &Transaction,
    records: impl Iterator<Item = ParcelRecord<'_>>,
) -> Result<()> {
    let mut batch = Vec::new();
    for record in records {
        batch.push(record);
        if batch.len() == ROWS_PER_STATEMENT {
            upsert(transaction, &batch).await?;
            batch.clear();
        }
    }
    for last in batch.chunks(1) {
        upsert(transaction, last).await?;
    }
    Ok(())
}

/// Takes one record, or a full batch.
async fn upsert(transaction: &Transaction, records: &[ParcelRecord<'_>]) -> Result<()> {
    static ONE: LazyLock<String> = LazyLock::new(|| upsert_text(1));
    static BATCH: LazyLock<String> = LazyLock::new(|| upsert_text(ROWS_PER_STATEMENT));
    let mut query = sql(if records.len() == 1 { &ONE } else { &BATCH });
    for record in records {
        query = query
            .bind(&record.id)
            .bind(&record.name)
            .bind(searchable(&record.name))
            .bind(record.area_m2)
            .bind(record.centre.map(|at| at.x()))
            .bind(record.centre.map(|at| at.y()))
            .bind(record.register_id)
            .bind(record.ground_hash)
            .bind(record.content_hash)
            .bind_json(&record.attributes)
            .bind(record.outline.unwrap_or("null"))
            .bind(record.usable_m2);
    }
    query.execute(transaction).await
}

fn upsert_text(rows: usize) -> String {
    let values = Vec::from_iter((1..=rows * COLUMNS.len()).map(|number| format!("${number}")));
    let rows = Vec::from_iter(values.chunks(COLUMNS.len()).map(|row| row.join(", ")));
    // A list without coordinates does not take away those of an earlier file.
    let updates = COLUMNS.map(|column| match column {
        "lon" | "lat" => format!("{column} = COALESCE(excluded.{column}, parcels.{column})"),
        "geometry" => {
            "geometry = COALESCE(NULLIF(excluded.geometry, 'null'), parcels.geometry)".into()
        }
        _ => format!("{column} = excluded.{column}"),
    });
    format!(
        "INSERT INTO parcels ({}) VALUES ({}) ON CONFLICT (id) DO UPDATE SET {}",
        COLUMNS.join(", "),
        rows.join("), ("),
        updates[1..].join(", ")
    )
}
