//! What CSV and GeoJSON have in common: rows of named cells, each perhaps with a shape.

pub mod numbers;
pub mod rows;
pub mod totals;

use std::borrow::Cow;

use anyhow::{Result, bail};
use rows::{Cell, Origin, Row, Rows};

use crate::{geometry::shapes::Shape, notes::Notes, text::one_line};

/// What exports write where there is no value.
const PLACEHOLDERS: [&str; 12] =
    ["", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "<null>", "\\N"];

#[derive(Default)]
pub struct Table {
    pub headers: Vec<String>,
    pub rows: Rows,
    /// The first sign that the shapes are not in degrees.
    pub projected: Option<String>,
    pub notes: Notes,
}

impl Table {
    pub fn add_row(
        &mut self,
        origin: Origin,
        cells: &[(usize, Cell)],
        shape: Result<Option<Shape>, String>,
    ) {
        let shape = shape.unwrap_or_else(|position| {
            self.projected.get_or_insert_with(|| {
                format!("{origin}: {position} is not a longitude and latitude in degrees")
            });
            None
        });
        self.rows.push(origin, cells, shape);
    }

    /// If one shape is projected then all are, even those whose numbers could pass for degrees.
    /// That is an error unless other columns give the positions.
    pub fn drop_projected_shapes(&mut self, has_position_columns: bool) -> Result<()> {
        let Some(sign) = &self.projected else { return Ok(()) };
        if !has_position_columns {
            bail!(
                "{sign}. Convert the file to WGS 84 with `ogr2ogr -s_srs EPSG:<its system> -t_srs \
                 EPSG:4326 new.geojson FILE`, or give --lon and --lat properties that are in degrees"
            );
        }
        self.rows.drop_shapes();
        self.notes.remark("the geometry is not in degrees, and was left out".into());
        Ok(())
    }
}

/// One column, or several whose headers differ only in spelling, as in merged GeoJSON files.
#[derive(Clone, PartialEq)]
pub struct Column {
    pub header: String,
    pub indices: Vec<usize>,
}

impl Column {
    pub fn value<'a>(&self, row: &Row<'a>) -> Option<Cell<'a>> {
        let cell = |wanted: &usize| row.cells.iter().find(|(index, _)| index == wanted);
        let mut values = self.indices.iter().filter_map(cell).map(|(_, value)| *value);
        values.find(|value| !value.as_text().is_some_and(is_placeholder))
    }

    /// On one line. The number `7.0` is `7`, as it is once a spreadsheet has saved it.
    pub fn text(&self, row: &Row) -> Option<String> {
        let text = match self.value(row)? {
            Cell::Json(json) if json.contains(['.', 'e', 'E']) => {
                json.parse::<f64>().map_or(json.into(), |number| Cow::from(number.to_string()))
            }
            Cell::Text(text) | Cell::Json(text) => text.into(),
        };
        Some(one_line(&text)).filter(|text| !text.is_empty())
    }
}

fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(text.trim()))
}
