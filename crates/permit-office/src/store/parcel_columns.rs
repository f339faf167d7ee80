//! The names of the register's other columns, which the catalogue's rules may name. A column is
//! listed while any parcel has a value in it.

use std::collections::{BTreeMap, HashSet};

use lasthop_db::{Json, Reader, Result, Transaction, sql};
use serde::de::IgnoredAny;

use crate::{model::ids::ParcelId, store::parcels::ROWS_PER_PAGE};

pub async fn all(reader: &Reader) -> Result<Vec<String>> {
    sql("SELECT name FROM parcel_columns ORDER BY name").all(reader).await
}

pub async fn add(transaction: &Transaction, names: HashSet<&str>) -> Result<()> {
    for name in names {
        let adding = sql("INSERT INTO parcel_columns (name) VALUES ($1) ON CONFLICT DO NOTHING");
        adding.bind(name).execute(transaction).await?;
    }
    Ok(())
}

pub async fn remove(transaction: &Transaction, name: &str) -> Result<()> {
    sql("DELETE FROM parcel_columns WHERE name = $1").bind(name).execute(transaction).await
}

/// The columns in which some parcel has a value. It reads every parcel.
pub async fn in_use(reader: &Reader) -> Result<HashSet<String>> {
    let (mut names, mut after) = (HashSet::new(), ParcelId::from(""));
    loop {
        let page = sql("SELECT id, attributes FROM parcels WHERE id > $1 ORDER BY id LIMIT $2");
        let page: Vec<(ParcelId, Json<BTreeMap<String, IgnoredAny>>)> =
            page.bind(&after).bind(ROWS_PER_PAGE).all(reader).await?;
        if page.is_empty() {
            return Ok(names);
        }
        for (id, Json(attributes)) in page {
            names.extend(attributes.into_keys());
            after = id;
        }
    }
}
