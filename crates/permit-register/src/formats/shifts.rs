//! Finds a CSV row whose cells an unquoted separator has pushed to the right, where only an empty
//! cell has fallen off its end. One row alone may not show it, as some programs end each row with a
//! separator and others leave out empty cells at the end.

use anyhow::{Result, bail};
use csv::StringRecord;

use crate::{table::rows::Origin, text::quoted};

const ADVICE: &str = "put a value that holds the separator in quotation marks";

pub struct Shifts {
    columns: usize,
    /// Only where the separator is a comma, which numbers hold too.
    area_column: Option<usize>,
    /// The file has a space after each separator.
    is_spaced: bool,
    /// The first row of each width, in the file's order.
    widths: Vec<(usize, Origin)>,
    all_look_split: bool,
    /// The first area that reads on into the next cell, as `12,500` does.
    split_area: Option<(Origin, String)>,
    has_words_after_area: bool,
}

impl Shifts {
    pub fn new(header: &StringRecord, area_column: Option<usize>) -> Self {
        Self {
            columns: header.len(),
            area_column,
            is_spaced: has_space_after_separator(header),
            widths: Vec::new(),
            all_look_split: true,
            split_area: None,
            has_words_after_area: false,
        }
    }

    pub fn note(&mut self, origin: Origin, row: &StringRecord) {
        if self.widths.iter().all(|(width, _)| *width != row.len()) {
            self.widths.push((row.len(), origin));
        }
        let area_and_next = self.area_column.and_then(|at| row.get(at).zip(row.get(at + 1)));
        let (area, next) = area_and_next.unwrap_or_default();
        let is_one_number = is_digits(area.trim()) && next.split('.').all(is_digits);
        if is_one_number && self.split_area.is_none() {
            self.split_area = Some((origin, format!("{area},{next}")));
        }
        self.has_words_after_area |= next.starts_with(char::is_alphabetic);
        self.all_look_split &= is_one_number || (!self.is_spaced && has_space_after_separator(row));
    }

    pub fn refuse_any(&self) -> Result<()> {
        let narrowest = self.widths.iter().map(|(width, _)| *width).min().unwrap_or_default();
        let columns = self.columns;
        let is_too_wide = |width| width > columns && (width > narrowest || self.all_look_split);
        if let Some((width, origin)) = self.widths.iter().find(|(width, _)| is_too_wide(*width)) {
            bail!(
                "{origin}: it has {width} cells, and the header has {columns}: {ADVICE}, or take \
                 the spare separator off the end"
            );
        }
        if let Some((origin, area)) = &self.split_area
            && self.widths.len() > 1
            && self.has_words_after_area
        {
            bail!(
                "{origin}: {} may be one number or two cells: {ADVICE}, or give every row \
                 {columns} cells",
                quoted(area)
            );
        }
        Ok(())
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_space_after_separator(row: &StringRecord) -> bool {
    row.iter().skip(1).any(|cell| cell.starts_with(' ') && !cell.trim().is_empty())
}
