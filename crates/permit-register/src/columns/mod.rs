//! Which column holds what: by the operator's flags, or else by its header.

mod choice;
mod flags;
pub mod headers;

pub use choice::{Columns, Position};
pub use flags::ColumnFlags;
