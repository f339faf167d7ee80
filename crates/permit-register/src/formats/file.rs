//! A file's bytes, its encoding and its format.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{csv, geojson};
use crate::{columns::ColumnFlags, table::Table};

const LARGEST_FILE_MIB: u64 = 256;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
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

pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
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

/// Tells the format by the content, since a download may have any file extension.
pub fn read_table(text: &str, flags: &ColumnFlags) -> Result<Table> {
    let start = text.trim_start();
    ensure!(!start.starts_with('<'), "it is XML or a web page: save it as CSV or GeoJSON");
    if start.trim_start_matches('[').trim_start().starts_with('{') {
        geojson::read(text)
    } else {
        csv::read(text, flags)
    }
}
