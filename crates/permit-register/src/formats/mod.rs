//! Turns a file into a table. Each format has a module.

mod csv;
mod file;
mod geojson;
mod shifts;

pub use file::{decode, read_bytes, read_table};
