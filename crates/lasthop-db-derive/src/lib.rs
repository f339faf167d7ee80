//! The derives for `lasthop-db`'s `FromRow` and `Column`. They serve both engines, which sqlx's
//! derives cannot, since SQLite goes through rusqlite.
//!
//! Internal to Lasthop: only the binaries are a public interface.

mod column;
mod row;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// Reads each field from the column of its name. `#[row(..)]` on a field changes that:
///
/// | option | the field is |
/// |---|---|
/// | `rename = "person_id"` | in that column |
/// | `json` | stored as JSON text |
/// | `parse` | stored as the text that its `FromStr` takes |
/// | `from = i64` | stored as that type, and converted by `From` |
/// | `flatten` | another `FromRow`, from the same row |
/// | `flatten, when = "notice_id"` | the same, or `None` if that column is NULL |
/// | `skip` | its `Default` |
///
/// A field that is written as an `Option` is `None` for NULL.
#[proc_macro_derive(FromRow, attributes(row))]
pub fn from_row(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    row::derive(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Stores a newtype as its field, and an enum as the text of its `Display` and `FromStr`.
#[proc_macro_derive(Column)]
pub fn column(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    column::derive(&input).unwrap_or_else(Error::into_compile_error).into()
}
