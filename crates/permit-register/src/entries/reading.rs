//! Checks a table's rows and turns them into entries. Totals and repeats are skipped.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use geo::Point;

use super::{
    identities::{Identities, Identity},
    list::Entries,
};
use crate::{
    columns::{Columns, Position},
    geometry::are_degrees,
    hash::Hash,
    notes::Notes,
    table::{
        Column, Table,
        numbers::{self, Areas},
        rows::Row,
        totals,
    },
    text::quoted,
};

/// 10,000 km². More than that comes from metres that were taken for degrees, or a wrong unit.
const LARGEST_AREA_M2: f64 = 1e10;
const TINY_M2: i64 = 20;
const LONGEST_NAME: usize = 300;
const LONGEST_ID: usize = 100;

pub fn read(table: Table, columns: &Columns) -> Result<(Entries, Notes)> {
    let Table { headers, rows, mut notes, .. } = table;
    let areas = columns
        .area
        .as_ref()
        .map(|area| Areas::new(area.unit, rows.iter().filter_map(|row| area.column.value(&row))));
    let mut seen = HashSet::with_capacity(rows.count());
    let usable = columns.usable.clone().map(|(column, unit)| {
        let areas = Areas::new(unit, rows.iter().filter_map(|row| column.value(&row)));
        (column, areas)
    });
    let (identities, used) = (Identities::default(), columns.used_indices());
    let entries = Entries { identities, rows, headers, used, usable };
    let reader = RowReader { entries: &entries, columns, areas };
    let (mut identities, mut sum_m2, mut tiny) = (Identities::with_room_for(&entries.rows), 0, 0);

    for row in entries.rows.iter() {
        let origin = row.origin;
        let Some(area_m2) = reader.area_m2(&row).context(origin)? else {
            notes.skip("skipped, having no area", origin);
            continue;
        };
        let name = short_text(&columns.name, &row, LONGEST_NAME, "--name").context(origin)?;
        let id = short_text(&columns.id, &row, LONGEST_ID, "--id").context(origin)?;
        let identity =
            reader.identity(&row, id.as_deref(), name.as_deref(), area_m2).context(origin)?;
        if is_total(identity, sum_m2, identities.count()) {
            notes.skip("skipped, being a total", origin);
        } else if !seen.insert(identity.content) {
            notes.skip("skipped, being the same as an earlier one", origin);
        } else {
            if name.is_none() {
                notes.count("without a name", origin);
            }
            if entries.usable_m2(&row)?.is_some_and(|usable_m2| usable_m2 > area_m2) {
                notes.count("with more usable area than area, which counts instead", origin);
            }
            sum_m2 += area_m2;
            tiny += u32::from(area_m2 < TINY_M2);
            identities.push(identity, row.offset);
        }
    }
    if tiny * 2 > identities.count() {
        notes.remark(format!("most are under {TINY_M2} m²: check the area's column and its unit"));
    }
    Ok((Entries { identities, ..entries }, notes))
}

/// Whether the row adds up those before it, each of which may have been rounded by half a m².
fn is_total(
    Identity { name, centre, area_m2, .. }: Identity,
    sum_m2: i64,
    rows_before: u32,
) -> bool {
    let adds_up = rows_before > 1 && area_m2.abs_diff(sum_m2) <= u64::from(rows_before) / 2;
    adds_up && name.is_none_or(totals::may_be_label) && centre.is_none()
}

struct RowReader<'a> {
    entries: &'a Entries,
    columns: &'a Columns,
    areas: Option<Areas>,
}

impl RowReader<'_> {
    fn identity<'a>(
        &self,
        row: &Row,
        register_id: Option<&'a str>,
        name: Option<&'a str>,
        area_m2: i64,
    ) -> Result<Identity<'a>> {
        let centre = self.stated_position(row)?.or(row.shape.map(|shape| shape.centre));
        // Adding zero turns -0 into 0.
        let rounded = |degrees: f64| (degrees * 1e6).round() / 1e6 + 0.0;
        let centre = centre.map(|at| (rounded(at.x()), rounded(at.y())));

        let attributes = serde_json::to_string(&self.entries.attributes(row))?;
        let ground = match (row.outline(), centre) {
            (Some(outline), _) => outline.corners,
            (None, Some(centre)) => Hash::of(serde_json::to_vec(&centre)?),
            (None, None) => Hash::of(serde_json::to_vec(&(&name, area_m2))?),
        };
        let content = (&register_id, &name, area_m2, centre, ground.0, &attributes);
        let usable_m2 = self.entries.usable_m2(row)?;
        let mut content = serde_json::to_vec(&content)?;
        content.extend(usable_m2.iter().flat_map(|m2| m2.to_le_bytes()));
        let content = Hash::of(content);
        let centre = centre.map(Point::from);
        Ok(Identity { register_id, name, area_m2, centre, ground, content })
    }

    fn area_m2(&self, row: &Row) -> Result<Option<i64>> {
        let measured = row.outline().map(|outline| outline.area_m2);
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
