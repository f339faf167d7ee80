//! The column types that mean the same on both engines. Times are Unix milliseconds, and booleans
//! are 0 and 1.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type, postgres::PgRow, sqlite::SqliteRow};

use crate::{Error, Result};

/// A bound value. Even a NULL has a type, which PostgreSQL insists on.
pub enum Param {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

macro_rules! param {
    ($variant:ident: $from:ty => $convert:expr) => {
        impl From<Option<$from>> for Param {
            fn from(value: Option<$from>) -> Self {
                Self::$variant(value.map($convert))
            }
        }

        impl From<$from> for Param {
            fn from(value: $from) -> Self {
                Some(value).into()
            }
        }
    };
}

param!(Integer: i64 => i64::from);
param!(Integer: u32 => i64::from);
param!(Integer: bool => i64::from);
param!(Integer: Timestamp => Timestamp::as_millisecond);
param!(Real: f64 => f64::from);
param!(Text: &str => portable);
param!(Text: &String => |text| portable(text));
param!(Text: String => |text| portable(&text));
param!(Bytes: &[u8] => Vec::from);

/// PostgreSQL cannot store NUL in text.
fn portable(text: &str) -> String {
    text.replace('\0', "\u{FFFD}")
}

pub struct Row(pub(crate) EngineRow);

pub(crate) enum EngineRow {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub fn get<T: Column>(&self, column: &'static str) -> Result<T> {
        T::read(self, column)?.ok_or_else(|| unreadable(column, "it is NULL"))
    }

    pub fn optional<T: Column>(&self, column: &'static str) -> Result<Option<T>> {
        T::read(self, column)
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, column: &'static str) -> Result<T> {
        self.get::<String>(column)?.parse().map_err(|error| unreadable(column, error))
    }

    pub fn optional_parse<T: FromStr<Err: Display>>(
        &self,
        column: &'static str,
    ) -> Result<Option<T>> {
        let parsed = self.optional::<String>(column)?.map(|text| text.parse());
        parsed.transpose().map_err(|error| unreadable(column, error))
    }

    pub fn json<T: DeserializeOwned>(&self, column: &'static str) -> Result<T> {
        serde_json::from_str(&self.get::<String>(column)?)
            .map_err(|error| unreadable(column, error))
    }

    fn native<T>(&self, column: &str) -> Result<Option<T>>
    where
        T: for<'r> Decode<'r, Sqlite>
            + for<'r> Decode<'r, Postgres>
            + Type<Sqlite>
            + Type<Postgres>,
    {
        Ok(match &self.0 {
            EngineRow::Sqlite(row) => row.try_get(column)?,
            EngineRow::Postgres(row) => row.try_get(column)?,
        })
    }
}

fn unreadable(column: &'static str, reason: impl Display) -> Error {
    Error::Unreadable { column, reason: reason.to_string() }
}

pub trait Column: Sized {
    fn read(row: &Row, column: &'static str) -> Result<Option<Self>>;
}

macro_rules! column {
    ($type:ty) => {
        impl Column for $type {
            fn read(row: &Row, column: &'static str) -> Result<Option<Self>> {
                row.native(column)
            }
        }
    };
    ($type:ty: $from_integer:expr) => {
        impl Column for $type {
            fn read(row: &Row, column: &'static str) -> Result<Option<Self>> {
                let value = row.native::<i64>(column)?.map($from_integer);
                value.transpose().map_err(|error| unreadable(column, error))
            }
        }
    };
}

column!(i64);
column!(f64);
column!(String);
column!(Vec<u8>);
column!(u32: u32::try_from);
column!(bool: bool::try_from);
column!(Timestamp: Timestamp::from_millisecond);
