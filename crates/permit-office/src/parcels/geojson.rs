//! Reads a GeoJSON FeatureCollection, one feature at a time.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value, value::RawValue};

use super::table::{Origin, Table, one_line, quoted};

#[derive(Deserialize)]
struct Collection<'a> {
    #[serde(borrow)]
    features: Vec<&'a RawValue>,
    #[serde(default)]
    crs: Value,
}

#[derive(Deserialize)]
struct Feature {
    #[serde(default)]
    id: Value,
    properties: Option<Map<String, Value>>,
    geometry: Option<geojson::Geometry>,
}

pub fn read(text: &str) -> Result<Table> {
    let collection: Collection =
        serde_json::from_str(text).context("it is not a whole GeoJSON FeatureCollection")?;
    let mut table = Table { projected: projected_system(&collection.crs), ..Table::default() };
    let mut indices = HashMap::new();

    for (number, feature) in (1..).zip(collection.features) {
        let origin = Origin::Feature(number);
        let feature: Feature = serde_json::from_str(feature.get())
            .with_context(|| format!("{origin} is not a GeoJSON Feature"))?;
        let mut properties = feature.properties.unwrap_or_default();
        // A number there is mostly the feature's place in the file, which the next export changes.
        if feature.id.as_str().is_some_and(|id| id.parse::<u64>().is_err()) {
            properties.entry("id").or_insert(feature.id);
        }
        let filled = properties.into_iter().filter(|(_, value)| !value.is_null() && value != "");
        let cells = filled.map(|(key, value)| {
            let index = indices.entry(key).or_insert_with_key(|key| {
                table.headers.push(one_line(key));
                table.headers.len() - 1
            });
            (*index, value)
        });
        let cells = cells.collect();
        table.add_row(origin, cells, feature.geometry.as_ref());
    }
    Ok(table)
}

/// Files from before RFC 7946 may declare their system.
fn projected_system(crs: &Value) -> Option<String> {
    let name = crs["properties"]["name"].as_str()?;
    let code: u32 = name.rsplit([':', '/']).next()?.parse().ok()?;
    // CRS:84, EPSG's block of geographic systems, and those of the US, Japan and Australia after it.
    let in_degrees = matches!(code, 84 | 4000..=4999 | 6318 | 6668 | 7844);
    (!in_degrees).then(|| format!("its coordinates are in {}, not in degrees", quoted(name)))
}
