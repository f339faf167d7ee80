//! The cells of an export, and how they are written as CSV.

use std::fmt::Display;

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::Timestamp;
use permit_rules::Town;

use crate::model::export::Decimal;

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub enum Cell {
    Text(String),
    Number(String),
}

pub fn text(value: impl Display) -> Cell {
    Cell::Text(value.to_string())
}

pub fn number(value: impl Display) -> Cell {
    Cell::Number(value.to_string())
}

/// On the town's clocks and with no offset, which is the form that spreadsheets take for a time.
pub fn time(town: &Town, time: Timestamp) -> Cell {
    text(town.local(time).datetime().strftime("%Y-%m-%d %H:%M:%S"))
}

pub fn write(opening: &str, rows: Vec<Vec<Cell>>, decimal: Decimal) -> Result<Vec<u8>> {
    let (separator, point) = if decimal == Decimal::Point { (b',', ".") } else { (b';', ",") };
    let mut writer = WriterBuilder::new()
        .delimiter(separator)
        .terminator(Terminator::CRLF)
        // So that a spreadsheet which also splits at other signs finds no new cell in a text.
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::from(opening));
    for row in rows {
        writer.write_record(row.into_iter().map(|cell| match cell {
            Cell::Text(text) => harmless(&text),
            Cell::Number(figure) => figure.replace('.', point),
        }))?;
    }
    Ok(writer.into_inner()?)
}

/// Other people's text must neither run as a formula nor steer a terminal.
fn harmless(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !"\t\r\n".contains(c), " ");
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let visible = text.trim_start_matches(is_blank);
    let indent = &text[..text.len() - visible.len()];
    if visible.starts_with(FORMULA_SIGNS) || indent.contains(['\t', '\r']) {
        format!("'{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn only_what_starts_like_a_formula_is_marked_as_text() {
        let formulas = ["=1", "+1", "-1", "@A1", "\tx", "\rx", " \tx", "  =1", "\n=1", "\u{a0}+1"];
        for formula in
            formulas.into_iter().chain(["＝1", "＋1", "－1", "\u{3000}＠1", "\u{feff}=1"])
        {
            assert_eq!(harmless(formula), format!("'{formula}"));
        }
        for plain in ["", "a=1", " Zoë", "1-1", "one\r\n-two"] {
            assert_eq!(harmless(plain), plain);
        }
        assert_eq!(harmless("\u{1b}=1"), "' =1");
    }
}
