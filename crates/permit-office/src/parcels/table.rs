//! What CSV and GeoJSON have in common: rows of named cells, each perhaps with a shape.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::{
    notes::Notes,
    rows::{Cell, Origin, Row, Rows},
    shapes::Shape,
};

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

    /// Where one shape is projected all are, even those whose numbers could pass for degrees.
    pub fn distrust_projected_shapes(&mut self, columns_stand_in: bool) -> Result<()> {
        let Some(sign) = &self.projected else { return Ok(()) };
        if !columns_stand_in {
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

pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control();
    Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ")
}

fn is_placeholder(text: &str) -> bool {
    PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(text.trim()))
}

/// A value for a message: short, and unable to steer a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("\"{}{more}\"", one_line(&String::from_iter(text.chars().take(LONGEST))))
}
