//! The words with which a spreadsheet labels a row that adds up the others.

use crate::text::searchable;

#[rustfmt::skip]
const TOTALS: [&str; 17] = [
    "total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "insgesamt",
    "zwischensumme", "gesamtergebnis", "somme", "totaux", "total general", "sous total", "suma", "totales",
];

pub fn is_label(text: &str) -> bool {
    TOTALS.contains(&&*searchable(text))
}

/// Such as "Total area" or "Gesamtfläche".
pub fn may_be_label(name: &str) -> bool {
    let name = searchable(name);
    TOTALS.iter().any(|total| name.starts_with(total) || name.ends_with(total))
}
