//! The column types that mean the same on both engines. Times are Unix milliseconds, and booleans
//! are 0 and 1.

use std::{fmt::Display, str::FromStr, sync::Arc};

use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, Value};
use serde::de::DeserializeOwned;
use sqlx::{Decode, Postgres, Row as _, Type, postgres::PgRow};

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
param!(Text: &str => |text| portable(text.into()));
param!(Text: &String => |text| portable(text.into()));
param!(Text: String => portable);
param!(Bytes: &[u8] => Vec::from);

/// PostgreSQL cannot store NUL in text.
fn portable(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "\u{FFFD}") } else { text }
}

pub struct Row(pub(crate) EngineRow);

pub(crate) enum EngineRow {
    Sqlite { columns: Arc<[String]>, values: Vec<Value> },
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
        self.optional_parse(column)?.ok_or_else(|| unreadable(column, "it is NULL"))
    }

    pub fn optional_parse<T: FromStr<Err: Display>>(
        &self,
        column: &'static str,
    ) -> Result<Option<T>> {
        self.text(column)?.map(str::parse).transpose().map_err(|error| unreadable(column, error))
    }

    pub fn json<T: DeserializeOwned>(&self, column: &'static str) -> Result<T> {
        let text = self.text(column)?.ok_or_else(|| unreadable(column, "it is NULL"))?;
        serde_json::from_str(text).map_err(|error| unreadable(column, error))
    }

    fn text(&self, column: &'static str) -> Result<Option<&str>> {
        self.native(column, |value| match value {
            Value::Text(text) => Ok(text.as_str()),
            _ => Err(FromSqlError::InvalidType),
        })
    }

    /// Of two columns with one name, both engines give the last.
    fn native<'r, T: Decode<'r, Postgres> + Type<Postgres>>(
        &'r self,
        column: &'static str,
        from_sqlite: impl FnOnce(&'r Value) -> FromSqlResult<T>,
    ) -> Result<Option<T>> {
        match &self.0 {
            EngineRow::Sqlite { columns, values } => {
                let place = columns.iter().rposition(|name| name == column);
                let place = place.ok_or_else(|| unreadable(column, "it was not selected"))?;
                let value = Some(&values[place]).filter(|value| !matches!(value, Value::Null));
                value.map(from_sqlite).transpose().map_err(|error| unreadable(column, error))
            }
            EngineRow::Postgres(row) => Ok(row.try_get(column)?),
        }
    }
}

fn unreadable(column: &'static str, reason: impl Display) -> Error {
    Error::Unreadable { column, reason: reason.to_string() }
}

pub trait Column: Sized {
    fn read(row: &Row, column: &'static str) -> Result<Option<Self>>;
}

impl Column for String {
    fn read(row: &Row, column: &'static str) -> Result<Option<Self>> {
        Ok(row.text(column)?.map(str::to_owned))
    }
}

macro_rules! column {
    ($type:ty) => {
        impl Column for $type {
            fn read(row: &Row, column: &'static str) -> Result<Option<Self>> {
                row.native(column, |value| FromSql::column_result(value.into()))
            }
        }
    };
    ($type:ty: $from_integer:expr) => {
        impl Column for $type {
            fn read(row: &Row, column: &'static str) -> Result<Option<Self>> {
                let value = i64::read(row, column)?.map($from_integer);
                value.transpose().map_err(|error| unreadable(column, error))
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
