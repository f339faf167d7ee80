//! Chooses the columns for a parcel's name, id, area and position.

use anyhow::{Result, bail, ensure};

use super::{
    flags::ColumnFlags,
    headers::{Headers, IDS, LATITUDES, LONGITUDES, NAMES, PAIRS, key, split_unit},
};
use crate::{
    table::{
        Column, Table,
        numbers::{self, Unit},
    },
    text::quoted,
};

pub struct Columns {
    pub name: Option<Column>,
    pub id: Option<Column>,
    pub area: Option<Area>,
    /// It stays an attribute too.
    pub usable: Option<(Column, Unit)>,
    pub position: Option<Position>,
}

pub struct Area {
    pub column: Column,
    pub unit: Unit,
    /// True if the operator named the column. A GIS's own figure is often in its projection's units.
    pub overrides_outlines: bool,
}

pub enum Position {
    Apart { lon: Column, lat: Column },
    Together { column: Column, lon_first: bool },
}

impl Columns {
    pub fn find(table: &Table, flags: &ColumnFlags) -> Result<Self> {
        let headers = Headers::new(&table.headers);
        let name = headers.flagged("--name", &flags.name)?.or_else(|| headers.known(NAMES).next());
        let id = headers.flagged("--id", &flags.id)?.or_else(|| headers.known(IDS).next());
        let area = find_area(table, &headers, flags)?;
        let usable = headers
            .usable_area()
            .map(|(column, unit)| (column, unit.unwrap_or(numbers::SQUARE_METRES)));
        Ok(Self { name, id, area, usable, position: find_position(table, &headers, flags)? })
    }

    /// The columns that are not among these are attributes.
    pub fn used_indices(&self) -> Vec<usize> {
        let mut used = Vec::from_iter(self.name.iter().chain(&self.id));
        used.extend(self.area.iter().map(|area| &area.column));
        match &self.position {
            Some(Position::Apart { lon, lat }) => used.extend([lon, lat]),
            Some(Position::Together { column, .. }) => used.push(column),
            None => {}
        }
        used.into_iter().flat_map(|column| column.indices.clone()).collect()
    }

    pub fn describe(&self, table: &Table) -> String {
        let of = |column: &Column| quoted(&column.header);
        let has_shapes = !table.rows.shapes().is_empty();
        let name = self.name.as_ref().map_or_else(
            || format!("none (give --name one of {})", Headers::new(&table.headers).listed()),
            of,
        );
        let id = self.id.as_ref().map_or("none".into(), of);
        let area = self.area.as_ref().map_or("the geometry".into(), |area| {
            format!("{} in {}", of(&area.column), area.unit.name)
        });
        let position = match &self.position {
            Some(Position::Apart { lon, lat }) => format!("{} and {}", of(lon), of(lat)),
            Some(Position::Together { column, lon_first }) => {
                format!("{} as {}", of(column), if *lon_first { "lon, lat" } else { "lat, lon" })
            }
            None if has_shapes => "the geometry".into(),
            None => "none".into(),
        };
        let usable = self
            .usable
            .iter()
            .map(|(it, unit)| format!("; usable area: {} in {}", of(it), unit.name));
        format!(
            "name: {name}; id: {id}; area: {area}; position: {position}{}",
            String::from_iter(usable)
        )
    }
}

fn find_area(table: &Table, headers: &Headers, flags: &ColumnFlags) -> Result<Option<Area>> {
    let area = |column: Column| Area {
        unit: split_unit(&column.header).1.unwrap_or(numbers::SQUARE_METRES),
        overrides_outlines: flags.area.is_some(),
        column,
    };
    if let Some(column) = headers.flagged("--area", &flags.area)? {
        let (key, unit) = split_unit(&column.header);
        let names_a_unit = column.header.contains(['(', '['])
            || key.ends_with("acres")
            || key.ends_with("hectares");
        ensure!(
            unit.is_some() || !names_a_unit,
            "the unit of {} is not known: end that header in m2, ha, km2, acres or sq ft, as a word of its own",
            quoted(&column.header)
        );
        return Ok(Some(area(column)));
    }
    let outlines = table.rows.shapes().iter().filter(|shape| shape.outline.is_some()).count();
    // In many registers "Area" is the district.
    let holds_numbers = |column: &Column| {
        let mut values = table.rows.iter().filter_map(|row| column.value(&row));
        values.any(numbers::is_area)
    };
    match headers.areas().find(holds_numbers) {
        _ if outlines == table.rows.count() => Ok(None),
        None if outlines == 0 => bail!(
            "it has no polygons, and no column is known to hold the area: give --area one of {}",
            headers.listed()
        ),
        found => Ok(found.map(area)),
    }
}

fn find_position(
    table: &Table,
    headers: &Headers,
    flags: &ColumnFlags,
) -> Result<Option<Position>> {
    let together = |column: Column| {
        let lon_first = ["lon", "lng"].iter().any(|lon| key(&column.header).starts_with(lon));
        Position::Together { column, lon_first }
    };
    let flagged = headers.flagged("--lon", &flags.lon)?.zip(headers.flagged("--lat", &flags.lat)?);
    if let Some((lon, lat)) = flagged {
        return Ok(Some(if lon == lat { together(lon) } else { Position::Apart { lon, lat } }));
    }
    if !table.rows.shapes().is_empty() {
        return Ok(None);
    }
    // "Location" is as often a street.
    let holds_pairs = |column: &Column| {
        let mut texts = table.rows.iter().filter_map(|row| column.text(&row));
        texts.next().is_some_and(|text| numbers::coordinate_pair(&text).is_some())
    };
    Ok(match headers.known(LONGITUDES).zip(headers.known(LATITUDES)).next() {
        Some((lon, lat)) => Some(Position::Apart { lon, lat }),
        None => headers.known(PAIRS).find(holds_pairs).map(together),
    })
}
