//! A town's file, read and checked to its end before anything is stored.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{
    columns::{ColumnFlags, Columns},
    csv,
    entries::{self, Entries},
    geojson,
    notes::Notes,
    table::Table,
};

const LARGEST_FILE_MIB: u64 = 256;

pub struct Register {
    pub(super) entries: Entries,
    pub(super) notes: Notes,
    /// Which column was taken for what.
    pub(crate) reading: String,
}

impl Register {
    pub fn read(path: &Path, flags: &ColumnFlags, encoding: Option<&str>) -> Result<Self> {
        let read = || {
            // The file's text is freed before the entries are made.
            let table = table(&decode(&read_bytes(path)?, encoding)?, flags)?;
            Self::from_table(table, flags)
        };
        read().with_context(|| format!("nothing was imported from {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let flags = ColumnFlags::default();
        Self::from_table(table(text, &flags)?, &flags)
    }

    fn from_table(mut table: Table, flags: &ColumnFlags) -> Result<Self> {
        ensure!(table.rows.count() > 0, "it holds no parcels");
        table.distrust_projected_shapes(flags.lon.is_some() && flags.lat.is_some())?;
        let columns = Columns::find(&table, flags)?;
        let reading = columns.describe(&table);
        let (entries, notes) = entries::read(table, &columns)?;
        ensure!(entries.identities.count() > 0, "it holds no parcel with an area:{notes}");
        Ok(Self { entries, notes, reading })
    }

    /// Of the largest parcel that has one.
    pub fn largest_name(&self) -> Option<&str> {
        let identities = &self.entries.identities;
        let named =
            (0..identities.count()).map(|at| identities.get(at)).filter(|it| it.name.is_some());
        named.max_by_key(|it| it.area_m2)?.name
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let limit = LARGEST_FILE_MIB << 20;
    let too_large = format!("it is over {LARGEST_FILE_MIB} MiB: split it, and import each part");
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    ensure!(size <= limit, too_large);
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe states no size.
    ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, too_large);
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "it is a workbook or a zip archive: save it as CSV or GeoJSON"
    );
    Ok(bytes)
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
    const ADVICE: &str = "name its encoding, such as --encoding windows-1252 or --encoding utf-16";
    let encoding = match label {
        None => UTF_8,
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
            .with_context(|| format!("{label:?} is not an encoding: {ADVICE}"))?,
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not {} text: {ADVICE}", encoding.name());
    Ok(text)
}

/// Goes by the content, since downloads come with any ending.
fn table(text: &str, flags: &ColumnFlags) -> Result<Table> {
    let start = text.trim_start();
    ensure!(!start.starts_with('<'), "it is XML or a web page: save it as CSV or GeoJSON");
    if start.trim_start_matches('[').trim_start().starts_with('{') {
        geojson::read(text)
    } else {
        csv::read(text, flags)
    }
}
