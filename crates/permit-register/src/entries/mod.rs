//! An entry is a row of the file that has been checked: a parcel that has no id yet.

pub mod identities;
mod list;
mod reading;

pub use list::Entries;
pub use reading::read;
