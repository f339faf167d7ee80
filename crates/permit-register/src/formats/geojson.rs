//! Reads a GeoJSON FeatureCollection, a few features at a time.

use std::collections::HashMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, value::RawValue};

use crate::{
    geometry::shapes::Shape,
    table::{
        Table,
        rows::{Cell, Origin},
    },
    text::{one_line, quoted},
};

const FEATURES_AT_A_TIME: usize = 2048;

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

    // Measuring outlines is most of an import's work.
    let batches = collection.features.chunks(FEATURES_AT_A_TIME);
    let features =
        batches.flat_map(|batch| batch.par_iter().map(|it| measure(it)).collect::<Vec<_>>());

    for (number, measured) in (1..).zip(features) {
        let origin = Origin::Feature(number);
        let (feature, shape) =
            measured.with_context(|| format!("{origin} is not a GeoJSON Feature"))?;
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
            match value {
                Value::String(text) => (*index, text, true),
                other => (*index, other.to_string(), false),
            }
        });
        let written = Vec::from_iter(cells);
        let cells = written.iter().map(|(index, text, is_text)| {
            (*index, if *is_text { Cell::Text(text) } else { Cell::Json(text) })
        });
        table.add_row(origin, &Vec::from_iter(cells), shape);
    }
    Ok(table)
}

fn measure(text: &RawValue) -> serde_json::Result<(Feature, Result<Option<Shape>, String>)> {
    let mut feature: Feature = serde_json::from_str(text.get())?;
    let shape = feature.geometry.take().as_ref().map_or(Ok(None), Shape::of);
    Ok((feature, shape))
}

/// Files from before RFC 7946 may declare their system.
fn projected_system(crs: &Value) -> Option<String> {
    let name = crs["properties"]["name"].as_str()?;
    let code: u32 = name.rsplit([':', '/']).next()?.parse().ok()?;
    // CRS:84, EPSG's block of geographic systems, and those of the US, Japan and Australia after it.
    let in_degrees = matches!(code, 84 | 4000..=4999 | 6318 | 6668 | 7844);
    (!in_degrees).then(|| format!("its coordinates are in {}, not in degrees", quoted(name)))
}
