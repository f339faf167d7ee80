//! Cases and the ledger as CSV for a spreadsheet.

mod cases;
mod cells;
mod entries;
mod export;

pub use export::Export;
