//! Decodes cells and rows into types.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use rusqlite::types::FromSql;
use serde::de::DeserializeOwned;

use super::row::{Cell, Row};
use crate::error::Result;

/// A type that one cell holds.
pub trait Column: Sized {
    fn from_cell(cell: Cell) -> Result<Self>;
}

/// A type that a row holds: a struct by its fields' names, and a tuple or one [`Column`] by position.
pub trait FromRow: Sized {
    fn from_row(row: &Row) -> Result<Self>;
}

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

/// A value that is stored as the text which its `FromStr` takes.
pub struct Parsed<T>(pub T);

impl<T: Column> Column for Option<T> {
    fn from_cell(cell: Cell) -> Result<Self> {
        if cell.is_null() { Ok(None) } else { T::from_cell(cell).map(Some) }
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn from_cell(cell: Cell) -> Result<Self> {
        serde_json::from_str(cell.text()?).map(Self).map_err(|error| cell.unreadable(error))
    }
}

impl<T: FromStr<Err: Display>> Column for Parsed<T> {
    fn from_cell(cell: Cell) -> Result<Self> {
        cell.text()?.parse().map(Self).map_err(|error| cell.unreadable(error))
    }
}

impl Column for String {
    fn from_cell(cell: Cell) -> Result<Self> {
        cell.text().map(str::to_owned)
    }
}

macro_rules! column {
    ($type:ty) => {
        impl Column for $type {
            fn from_cell(cell: Cell) -> Result<Self> {
                cell.decode(|value| FromSql::column_result(value.into()))
            }
        }
    };
    ($type:ty: $from_integer:expr) => {
        impl Column for $type {
            fn from_cell(cell: Cell) -> Result<Self> {
                $from_integer(i64::from_cell(cell)?).map_err(|error| cell.unreadable(error))
            }
        }
    };
}

column!(i64);
column!(f64);
column!(Vec<u8>);
column!(u32: u32::try_from);
column!(bool: bool::try_from);
column!(Timestamp: Timestamp::from_millisecond);

impl<T: Column> FromRow for T {
    fn from_row(row: &Row) -> Result<Self> {
        T::from_cell(row.at(0)?)
    }
}

macro_rules! tuple {
    ($($column:ident $index:literal),+) => {
        impl<$($column: Column),+> FromRow for ($($column),+) {
            fn from_row(row: &Row) -> Result<Self> {
                Ok(($($column::from_cell(row.at($index)?)?),+))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
