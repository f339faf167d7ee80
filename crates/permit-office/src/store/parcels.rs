//! The `parcels` table, apart from imports.

use lasthop_db::{Error, FromRow, Reader, Result, Transaction, sql};
use permit_rules::Attributes;

use crate::model::{
    ids::ParcelId,
    parcel::{Drawing, Parcel},
};

/// For reading the whole register without holding all its rows at once.
pub const ROWS_PER_PAGE: u32 = 2000;

/// With the attributes in which the parcel has a value.
pub async fn find(reader: &Reader, id: &ParcelId) -> Result<Option<Parcel>> {
    #[derive(FromRow)]
    struct Found {
        #[row(flatten)]
        parcel: Parcel,
        #[row(json)]
        attributes: Attributes,
    }
    let query = sql(
        "SELECT id, name, area_m2, usable_m2, retired, lon, lat, attributes FROM parcels WHERE id = $1",
    );
    let found = query.bind(id.as_str().trim()).optional(reader).await?;
    Ok(found.map(|Found { parcel, attributes }| Parcel { attributes, ..parcel }))
}

pub async fn drawing(reader: &Reader, id: &ParcelId) -> Result<Option<Drawing>> {
    let query = sql(
        "SELECT name, area_m2, usable_m2, retired, lon, lat, geometry FROM parcels WHERE id = $1",
    );
    query.bind(id).optional(reader).await
}

/// In the order of their names.
pub async fn all(reader: &Reader) -> Result<Vec<Parcel>> {
    sql("SELECT id, name, area_m2, usable_m2, retired, lon, lat FROM parcels ORDER BY search_name, id")
        .all(reader)
        .await
}

pub async fn set_retired(transaction: &Transaction, id: &ParcelId, is_retired: bool) -> Result<()> {
    let update = sql("UPDATE parcels SET retired = $1 WHERE id = $2");
    update.bind(is_retired).bind(id).execute(transaction).await
}

pub async fn count(reader: &Reader) -> Result<i64> {
    sql("SELECT COUNT(*) AS parcels FROM parcels").one(reader).await
}

pub async fn any(reader: &Reader) -> Result<bool> {
    sql("SELECT id FROM parcels LIMIT 1").exists(reader).await
}

/// Gives `visit` every parcel, with its name as `searchable` gives it and its attributes.
pub async fn for_each(
    reader: &Reader,
    mut visit: impl FnMut(Parcel, String, Attributes),
) -> Result<()> {
    #[derive(FromRow)]
    struct Listed {
        #[row(flatten)]
        parcel: Parcel,
        search_name: String,
        /// Parsed one row at a time, since a whole page of maps would take much memory.
        attributes: String,
    }
    let mut after = ParcelId::from("");
    loop {
        let page: Vec<Listed> =
            sql("SELECT id, name, search_name, area_m2, usable_m2, retired, lon, lat, attributes
             FROM parcels WHERE id > $1 ORDER BY id LIMIT $2")
            .bind(&after)
            .bind(ROWS_PER_PAGE)
            .all(reader)
            .await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.parcel.parcel_id.clone();
        for Listed { parcel, search_name, attributes } in page {
            let attributes = serde_json::from_str(&attributes).map_err(|error| {
                Error::Unreadable { column: "attributes".into(), reason: error.to_string() }
            })?;
            visit(parcel, search_name, attributes);
        }
    }
}
