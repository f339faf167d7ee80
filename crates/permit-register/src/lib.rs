//! Reads a town's register of public land from CSV or GeoJSON, and works out what it adds to the
//! parcels that are stored. It knows no database and no permit rule. Internal to Lasthop.
//!
//! `formats` turns a file into a `table`, `columns` finds what each column means, and `entries`
//! checks the rows. The result is a [`Register`]. `comparison` pairs its entries with the stored
//! parcels and gives ids to the new ones. `geometry` measures outlines and finds their overlaps.

mod columns;
mod comparison;
mod entries;
mod formats;
mod geometry;
mod hash;
mod notes;
mod register;
mod table;
mod text;

pub use columns::{ColumnFlags, headers::whereabouts_rank};
pub use comparison::{Changes, Comparison, ImportReport, ParcelRecord, StoredParcel};
pub use geo::Point;
pub use geometry::{ParcelOutline, are_degrees, distance_m, find_overlaps};
pub use register::Register;
pub use text::{quoted, searchable};
