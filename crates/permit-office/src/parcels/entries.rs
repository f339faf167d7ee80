//! Turns a table's rows into parcels that have no id yet.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use geo::Point;

use super::{
    columns::{Columns, Position},
    csv::may_label_a_total,
    ids::{Hash, Identity},
    notes::Notes,
    numbers::{self, Areas},
    shapes::are_degrees,
    table::{Column, Origin, Row, Table, quoted},
};

/// 10,000 km². More than that comes from metres that were taken for degrees, or a wrong unit.
const LARGEST_AREA_M2: f64 = 1e10;
const TINY_M2: i64 = 20;
const LONGEST_NAME: usize = 300;
const LONGEST_ID: usize = 100;

pub struct Entry {
    pub origin: Origin,
    pub identity: Identity,
    pub geometry: String,
    pub attributes: String,
}

pub fn read(table: Table, columns: &Columns) -> Result<(Vec<Entry>, Notes)> {
    let Table { headers, rows, mut notes, .. } = table;
    let areas = columns
        .area
        .as_ref()
        .map(|area| Areas::new(area.unit, rows.iter().filter_map(|row| area.column.value(row))));
    let reader = RowReader { headers, columns, areas, used: columns.used_indices() };
    let (mut entries, mut seen, mut sum_m2) = (Vec::new(), HashSet::new(), 0);

    for row in rows {
        let origin = row.origin;
        match reader.entry(row).context(origin)? {
            None => notes.skip("skipped, having no area", origin),
            Some(entry) if entry.is_total(sum_m2, entries.len()) => {
                notes.skip("skipped, being a total", origin);
            }
            Some(entry) if !seen.insert(entry.identity.content) => {
                notes.skip("skipped, being the same as an earlier one", origin);
            }
            Some(entry) => {
                if entry.identity.name.is_none() {
                    notes.count("without a name", origin);
                }
                sum_m2 += entry.identity.area_m2;
                entries.push(entry);
            }
        }
    }
    if entries.iter().filter(|it| it.identity.area_m2 < TINY_M2).count() * 2 > entries.len() {
        notes.remark(format!("most are under {TINY_M2} m²: check the area's column and its unit"));
    }
    Ok((entries, notes))
}

impl Entry {
    /// Each area before it may have been rounded by half a metre.
    fn is_total(&self, sum_m2: i64, rows_before: usize) -> bool {
        let Identity { name, centre, area_m2, .. } = &self.identity;
        let adds_up = rows_before > 1 && area_m2.abs_diff(sum_m2) <= rows_before as u64 / 2;
        adds_up && name.as_deref().is_none_or(may_label_a_total) && centre.is_none()
    }
}

struct RowReader<'a> {
    headers: Vec<String>,
    columns: &'a Columns,
    areas: Option<Areas>,
    used: Vec<usize>,
}

impl RowReader<'_> {
    fn entry(&self, row: Row) -> Result<Option<Entry>> {
        let Some(area_m2) = self.area_m2(&row)? else { return Ok(None) };
        let name = short_text(&self.columns.name, &row, LONGEST_NAME, "--name")?;
        let register_id = short_text(&self.columns.id, &row, LONGEST_ID, "--id")?;
        let centre = self.stated_position(&row)?.or(row.shape.as_ref().map(|shape| shape.centre));
        // Adding zero turns -0 into 0.
        let rounded = |degrees: f64| (degrees * 1e6).round() / 1e6 + 0.0;
        let centre = centre.map(|at| (rounded(at.x()), rounded(at.y())));

        let others = row.cells.iter().filter(|(index, _)| !self.used.contains(index));
        let attributes = others.map(|(index, value)| (&self.headers[*index], value));
        let attributes = serde_json::to_string(&BTreeMap::from_iter(attributes))?;
        let outline = row.shape.and_then(|shape| shape.outline);
        let ground = match (&outline, centre) {
            (Some(outline), _) => outline.corners,
            (None, Some(centre)) => Hash::of(serde_json::to_vec(&centre)?),
            (None, None) => Hash::of(serde_json::to_vec(&(&name, area_m2))?),
        };
        let content = (&register_id, &name, area_m2, centre, ground.0, &attributes);
        let content = Hash::of(serde_json::to_vec(&content)?);
        let centre = centre.map(Point::from);
        Ok(Some(Entry {
            origin: row.origin,
            identity: Identity { register_id, name, area_m2, centre, ground, content },
            geometry: outline.map_or("null".into(), |outline| outline.geojson),
            attributes,
        }))
    }

    fn area_m2(&self, row: &Row) -> Result<Option<i64>> {
        let measured = row.shape.as_ref().and_then(|shape| Some(shape.outline.as_ref()?.area_m2));
        let column = self.columns.area.as_ref().zip(self.areas.as_ref());
        let column = column.filter(|(area, _)| area.overrides_outlines || measured.is_none());
        let stated = column.and_then(|(area, areas)| {
            let stated = areas.in_m2(area.column.value(row)?);
            Some(stated.with_context(|| format!("column {}", quoted(&area.column.header))))
        });
        let area_m2 = stated.transpose()?.or(measured).unwrap_or_default().round();
        ensure!(
            area_m2 >= 0.0,
            "the area is {area_m2} m²: correct it, or empty it to skip the row"
        );
        ensure!(
            area_m2 <= LARGEST_AREA_M2,
            "the area is {area_m2:.1e} m², which no parcel has: check the area's unit, and that \
             the coordinates are degrees"
        );
        Ok(Some(area_m2 as i64).filter(|area| *area > 0))
    }

    fn stated_position(&self, row: &Row) -> Result<Option<Point>> {
        let (written, position) = match &self.columns.position {
            None => return Ok(None),
            Some(Position::Apart { lon, lat }) => match (lon.text(row), lat.text(row)) {
                (None, None) => return Ok(None),
                (Some(lon), Some(lat)) => {
                    let position = numbers::coordinate(&lon).zip(numbers::coordinate(&lat));
                    (format!("{lon} / {lat}"), position)
                }
                _ => bail!(
                    "only one of {} and {} has a value: fill in both, or neither",
                    quoted(&lon.header),
                    quoted(&lat.header)
                ),
            },
            Some(Position::Together { column, lon_first }) => {
                let Some(text) = column.text(row) else { return Ok(None) };
                let in_order = |[a, b]: [f64; 2]| if *lon_first { (a, b) } else { (b, a) };
                let position = numbers::coordinate_pair(&text).map(in_order);
                (text, position)
            }
        };
        match position {
            // What many systems write for a place that they could not find.
            Some((0.0, 0.0)) => Ok(None),
            Some((lon, lat)) if are_degrees(lon, lat) => Ok(Some(Point::new(lon, lat))),
            _ => bail!(
                "{} is not a longitude and latitude in decimal degrees. Give --lon and --lat \
                 columns that are, or convert the file to WGS 84 with `ogr2ogr -s_srs EPSG:<its \
                 system> -t_srs EPSG:4326 -oo X_POSSIBLE_NAMES=<x> -oo Y_POSSIBLE_NAMES=<y> \
                 new.geojson FILE`",
                quoted(&written)
            ),
        }
    }
}

fn short_text(
    column: &Option<Column>,
    row: &Row,
    most: usize,
    flag: &str,
) -> Result<Option<String>> {
    match column.as_ref().and_then(|column| column.text(row)) {
        Some(text) if text.chars().count() > most => bail!(
            "{} has over {most} characters: shorten it, or give {flag} another column",
            quoted(&text)
        ),
        text => Ok(text),
    }
}
