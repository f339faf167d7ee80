//! A file's entries, each by its index.

use std::collections::BTreeMap;

use super::identities::Identities;
use crate::table::rows::{Cell, Row, Rows};

/// Attributes stay in their rows until they are stored, since as JSON each repeats its header.
pub struct Entries {
    pub identities: Identities,
    pub(super) rows: Rows,
    pub(super) headers: Vec<String>,
    /// The columns with the name, id, area and position. The others are attributes.
    pub(super) used: Vec<usize>,
}

impl Entries {
    pub fn row(&self, entry: u32) -> Row<'_> {
        self.rows.get(self.identities.row(entry))
    }

    pub fn has_shapes(&self) -> bool {
        !self.rows.shapes().is_empty()
    }

    pub fn attributes<'a>(&'a self, row: &Row<'a>) -> BTreeMap<&'a str, Cell<'a>> {
        let others = row.cells.iter().filter(|(index, _)| !self.used.contains(index));
        others.map(|(index, value)| (&*self.headers[*index], *value)).collect()
    }
}
