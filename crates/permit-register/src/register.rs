//! A town's file, read and checked to its end before anything is stored.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{
    columns::{ColumnFlags, Columns},
    entries::{self, Entries},
    formats::{decode, read_bytes, read_table},
    notes::Notes,
    table::Table,
};

pub struct Register {
    pub(crate) entries: Entries,
    pub(crate) notes: Notes,
    columns_used: String,
}

impl Register {
    pub fn read(path: &Path, flags: &ColumnFlags, encoding: Option<&str>) -> Result<Self> {
        let read = || {
            // The file's text is freed before the entries are made.
            let table = read_table(&decode(&read_bytes(path)?, encoding)?, flags)?;
            Self::from_table(table, flags)
        };
        read().with_context(|| format!("nothing was imported from {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let flags = ColumnFlags::default();
        Self::from_table(read_table(text, &flags)?, &flags)
    }

    fn from_table(mut table: Table, flags: &ColumnFlags) -> Result<Self> {
        ensure!(table.rows.count() > 0, "it holds no parcels");
        table.drop_projected_shapes(flags.lon.is_some() && flags.lat.is_some())?;
        let columns = Columns::find(&table, flags)?;
        let columns_used = columns.describe(&table);
        let (entries, notes) = entries::read(table, &columns)?;
        ensure!(entries.identities.count() > 0, "it holds no parcel with an area:{notes}");
        Ok(Self { entries, notes, columns_used })
    }

    /// Which column was taken for what, in one line.
    pub fn columns_used(&self) -> &str {
        &self.columns_used
    }

    /// The name of the largest parcel that has a name.
    pub fn largest_name(&self) -> Option<&str> {
        let identities = &self.entries.identities;
        let named =
            (0..identities.count()).map(|at| identities.get(at)).filter(|it| it.name.is_some());
        named.max_by_key(|it| it.area_m2)?.name
    }
}
