//! A row as an engine gives it, and one cell of it.

use std::{fmt::Display, sync::Arc};

use rusqlite::types::{FromSqlError, FromSqlResult, Value};
use sqlx::{Column as _, Decode, Postgres, Row as _, Type, ValueRef, postgres::PgRow};

use crate::error::{Error, Result};

pub struct Row(pub(crate) EngineRow);

pub(crate) enum EngineRow {
    Sqlite { columns: Arc<[String]>, values: Vec<Value> },
    Postgres(PgRow),
}

#[derive(Clone, Copy)]
pub struct Cell<'r> {
    row: &'r EngineRow,
    index: usize,
}

impl Row {
    /// For `#[derive(FromRow)]`. Of two columns with one name, it is the last.
    #[doc(hidden)]
    pub fn named(&self, column: &str) -> Result<Cell<'_>> {
        let index = match &self.0 {
            EngineRow::Sqlite { columns, .. } => columns.iter().rposition(|name| name == column),
            EngineRow::Postgres(row) => row.try_column(column).ok().map(|found| found.ordinal()),
        };
        index.map(|index| Cell { row: &self.0, index }).ok_or_else(|| not_selected(column))
    }

    pub(super) fn at(&self, index: usize) -> Result<Cell<'_>> {
        let width = match &self.0 {
            EngineRow::Sqlite { values, .. } => values.len(),
            EngineRow::Postgres(row) => row.len(),
        };
        if index < width { Ok(Cell { row: &self.0, index }) } else { Err(not_selected(index + 1)) }
    }
}

fn not_selected(column: impl Display) -> Error {
    Error::Unreadable { column: column.to_string(), reason: "it was not selected".into() }
}

impl<'r> Cell<'r> {
    pub fn is_null(self) -> bool {
        match self.row {
            EngineRow::Sqlite { values, .. } => matches!(values[self.index], Value::Null),
            EngineRow::Postgres(row) => row.try_get_raw(self.index).is_ok_and(|it| it.is_null()),
        }
    }

    pub(super) fn text(self) -> Result<&'r str> {
        self.decode(|value| match value {
            Value::Text(text) => Ok(text.as_str()),
            _ => Err(FromSqlError::InvalidType),
        })
    }

    pub(super) fn decode<T: Decode<'r, Postgres> + Type<Postgres>>(
        self,
        from_sqlite: impl FnOnce(&'r Value) -> FromSqlResult<T>,
    ) -> Result<T> {
        match self.row {
            _ if self.is_null() => Err(self.unreadable("it is NULL")),
            EngineRow::Sqlite { values, .. } => {
                from_sqlite(&values[self.index]).map_err(|error| self.unreadable(error))
            }
            EngineRow::Postgres(row) => Ok(row.try_get(self.index)?),
        }
    }

    pub(super) fn unreadable(self, reason: impl Display) -> Error {
        let column = match self.row {
            EngineRow::Sqlite { columns, .. } => columns[self.index].as_str(),
            EngineRow::Postgres(row) => row.column(self.index).name(),
        };
        Error::Unreadable { column: column.into(), reason: reason.to_string() }
    }
}
