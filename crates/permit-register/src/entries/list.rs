//! A file's entries, each by its index.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::identities::Identities;
use crate::{
    table::{
        Column,
        numbers::Areas,
        rows::{Cell, Row, Rows},
    },
    text::quoted,
};

/// Attributes stay in their rows until they are stored, since as JSON each repeats its header.
pub struct Entries {
    pub identities: Identities,
    pub(super) rows: Rows,
    pub(super) headers: Vec<String>,
    /// The columns with the name, id, area and position. The others are attributes.
    pub(super) used: Vec<usize>,
    pub(super) usable: Option<(Column, Areas)>,
}

impl Entries {
    pub fn row(&self, entry: u32) -> Row<'_> {
        self.rows.get(self.identities.row(entry))
    }

    pub fn has_shapes(&self) -> bool {
        !self.rows.shapes().is_empty()
    }

    /// `None` if the row does not say.
    pub fn usable_m2(&self, row: &Row) -> Result<Option<i64>> {
        let Some((column, areas)) = &self.usable else { return Ok(None) };
        let stated = column.value(row).map(|value| areas.in_m2(value)).transpose();
        let stated = stated.with_context(|| format!("column {}", quoted(&column.header)))?;
        ensure!(stated.is_none_or(|m2| m2 >= 0.0), "the usable area is below 0: correct it");
        Ok(stated.map(|m2| m2.round() as i64))
    }

    pub fn attributes<'a>(&'a self, row: &Row<'a>) -> BTreeMap<&'a str, Cell<'a>> {
        let others = row.cells.iter().filter(|(index, _)| !self.used.contains(index));
        others.map(|(index, value)| (&*self.headers[*index], *value)).collect()
    }
}
