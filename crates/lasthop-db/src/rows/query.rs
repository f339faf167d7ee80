//! A statement with its values, and what an engine answers.

use serde::Serialize;

use super::{
    columns::FromRow,
    params::{Param, ToParam},
    row::Row,
};
use crate::error::Result;

/// Starts a query. The text is fixed at compile time, so values can only arrive as `$1`, `$2`, ...
pub fn sql(text: &'static str) -> Query {
    Query { text, params: Vec::new(), is_keyed: false }
}

#[must_use]
pub struct Query {
    pub(crate) text: &'static str,
    pub(crate) params: Vec<Param>,
    pub(crate) is_keyed: bool,
}

pub(crate) struct Answer {
    pub rows: Vec<Row>,
    pub changed: u64,
}

impl Query {
    /// Promises that it reads a few rows by an index, so that it can run on the caller's thread.
    pub fn keyed(self) -> Self {
        Self { is_keyed: true, ..self }
    }

    pub fn bind(mut self, value: impl ToParam) -> Self {
        self.params.push(value.to_param());
        self
    }

    /// JSON escapes NUL, so the text suits PostgreSQL as it is.
    pub fn bind_json(mut self, value: &impl Serialize) -> Self {
        let text = serde_json::to_string(value).expect("stored types have text keys");
        self.params.push(Param::Text(Some(text)));
        self
    }
}

impl Answer {
    pub fn all<T: FromRow>(self) -> Result<Vec<T>> {
        self.rows.into_iter().map(|row| T::from_row(&row)).collect()
    }

    pub fn first<T: FromRow>(&self) -> Result<Option<T>> {
        self.rows.first().map(T::from_row).transpose()
    }
}
