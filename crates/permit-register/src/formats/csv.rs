//! Reads CSV as spreadsheets save it: any separator, with titles above and totals below.

use std::{cmp::Reverse, collections::HashMap};

use anyhow::{Context, Result, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::shifts::Shifts;
use crate::{
    columns::{ColumnFlags, headers},
    geometry::shapes,
    table::{
        Table,
        rows::{Cell, Origin},
        totals,
    },
    text::one_line,
};

const SEPARATORS: [u8; 4] = *b",;\t|";
const ROWS_SEARCHED_FOR_HEADER: usize = 50;
const BYTES_SEARCHED_FOR_HEADER: usize = 1 << 18;

pub fn read(text: &str, flags: &ColumnFlags) -> Result<Table> {
    let (separator, rows_above) = find_header(text, flags).context("it is empty")?;
    let mut records = reader(text, separator).into_records().skip(rows_above);
    let header = records.next().context("it is empty")??;
    let mut table = Table { headers: read_headers(&header), ..Table::default() };
    let shape_column = table.headers.iter().position(|header| headers::holds_shapes(header));
    let mut lines = Lines { text: text.as_bytes(), counted_to: 0, number: 1 };
    let area_column = headers::area_index(&table.headers, flags).filter(|_| separator == b',');
    let mut shifts = Shifts::new(&header, area_column);

    let mut records = records.peekable();
    while let Some(record) = records.next() {
        let record = record?;
        let origin = Origin::Line(lines.number_at(start_of(&record)));
        let end = records.peek().and_then(|next| next.as_ref().ok()).map_or(text.len(), start_of);
        check_cells(&record, header.len(), &text.as_bytes()[start_of(&record)..end])
            .context(origin)?;

        let filled = record.iter().map(unwrapped).enumerate().filter(|(_, cell)| !cell.is_empty());
        let mut cells = Vec::from_iter(filled);
        match cells[..] {
            [] => continue,
            _ if record == header => table.notes.skip("skipped, repeating the header", origin),
            // A full row may be a parcel in the district of Somme.
            [(_, first), ..] if cells.len() < header.len().max(3) && totals::is_label(first) => {
                table.notes.skip("skipped, being a total", origin);
            }
            [(index, only)]
                if Some(index) != shape_column && only.contains(char::is_alphabetic) =>
            {
                table.notes.skip("skipped, having no area", origin);
            }
            _ => {
                shifts.note(origin, &record);
                let shape = cells.iter().find(|(index, _)| Some(*index) == shape_column);
                let geometry = shape.map(|(_, cell)| shapes::parse(cell)).transpose();
                let geometry = geometry.context(origin)?.flatten();
                cells.retain(|(index, _)| geometry.is_none() || Some(*index) != shape_column);
                let cells = cells.into_iter().map(|(index, cell)| (index, Cell::Text(cell)));
                table.add_row(
                    origin,
                    &Vec::from_iter(cells),
                    geometry.as_ref().map_or(Ok(None), shapes::Shape::of),
                );
            }
        }
    }
    shifts.refuse_any()?;
    Ok(table)
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The separator and the row that give the most known headers, or else the most cells. Excel's
/// `sep=;` line is passed over like a title.
fn find_header(text: &str, flags: &ColumnFlags) -> Option<(u8, usize)> {
    let top = &text[..text.floor_char_boundary(BYTES_SEARCHED_FOR_HEADER)];
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let records = reader(top, separator).into_records().take(ROWS_SEARCHED_FOR_HEADER);
        records.flatten().enumerate().map(move |(rows_above, record)| {
            let filled = record.iter().filter(|cell| !cell.trim().is_empty()).count();
            let known = headers::count_known(&read_headers(&record), flags);
            ((known, filled, Reverse(rows_above)), (separator, rows_above))
        })
    });
    candidates.min_by_key(|(merit, _)| Reverse(*merit)).map(|(_, header)| header)
}

/// Makes each header distinct and not empty, so that it can name an attribute.
fn read_headers(record: &StringRecord) -> Vec<String> {
    let mut seen = HashMap::new();
    let header = |(number, cell): (usize, &str)| {
        let header = one_line(headers::without_dbase_type(unwrapped(cell)));
        match seen.entry(header.clone()).and_modify(|times| *times += 1).or_insert(1) {
            _ if header.is_empty() => format!("column {number}"),
            1 => header,
            nth => format!("{header} ({nth})"),
        }
    };
    (1..).zip(record).map(header).collect()
}

/// Exports write `="007"` to keep a spreadsheet from dropping the zeros.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Either fault would otherwise put values in the wrong column, or swallow rows, without a sign.
fn check_cells(record: &StringRecord, columns: usize, written: &[u8]) -> Result<()> {
    ensure!(
        !record.as_slice().contains(['\n', '\r']) || quotes_pair_up(written),
        "a quotation mark is never closed: close it, or take it out"
    );
    ensure!(
        record.iter().skip(columns).all(|cell| cell.trim().is_empty()),
        "it has {} cells, and the header has {columns}: put a value that holds the separator in \
         quotation marks",
        record.len()
    );
    Ok(())
}

/// A stray quotation mark further down, as in `6" pipe`, closes nothing.
fn quotes_pair_up(written: &[u8]) -> bool {
    let is_edge = |at: Option<usize>| {
        at.and_then(|at| written.get(at))
            .is_none_or(|it| b"\"\r\n".contains(it) || SEPARATORS.contains(it))
    };
    let quotes = Vec::from_iter((0..written.len()).filter(|at| written[*at] == b'"'));
    quotes.len() % 2 == 0
        && quotes.iter().all(|at| is_edge(at.checked_sub(1)) || is_edge(Some(at + 1)))
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// Counts lines. The csv crate's own count is off after an empty line, and with CRLF.
struct Lines<'a> {
    text: &'a [u8],
    counted_to: usize,
    number: usize,
}

impl Lines<'_> {
    fn number_at(&mut self, record_start: usize) -> usize {
        let breaks = self.text[record_start..].iter().take_while(|byte| b"\r\n".contains(byte));
        let start = record_start + breaks.count();
        let ends_line = |at: &usize| match self.text[*at..] {
            [b'\r', b'\n', ..] => false,
            [b'\r' | b'\n', ..] => true,
            _ => false,
        };
        self.number += (self.counted_to..start).filter(ends_line).count();
        self.counted_to = start;
        self.number
    }
}
