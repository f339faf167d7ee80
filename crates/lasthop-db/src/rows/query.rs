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
    Query { text, postgres_text: None, params: Vec::new(), is_keyed: false }
}

#[must_use]
pub struct Query {
    pub(crate) text: &'static str,
    pub(crate) postgres_text: Option<&'static str>,
    pub(crate) params: Vec<Bound>,
    pub(crate) is_keyed: bool,
}

pub(crate) enum Bound {
    One(Param),
    /// With a NULL of the values' type, since there may be no values to tell it by.
    Each(Vec<Param>, Param),
}

#[derive(Default)]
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
        self.params.push(Bound::One(value.to_param()));
        self
    }

    /// Makes the query a batch. SQLite runs its text once for each value, which is as quick as it
    /// gets. PostgreSQL takes the values as an array, in one round trip, and so needs its own text:
    ///
    /// ```text
    /// sql("UPDATE jobs SET due_at = $2 WHERE subject = $1 AND queue = $3")
    ///     .on_postgres("UPDATE jobs SET due_at = new.due_at FROM unnest($1, $2) AS new (subject, due_at)
    ///                   WHERE jobs.subject = new.subject AND queue = $3")
    ///     .bind_each(subjects)
    ///     .bind_each(times)
    ///     .bind(queue)
    /// ```
    ///
    /// All lists must be equally long. With empty ones nothing is run. Rows come in no set order.
    pub fn bind_each<T: ToParam>(mut self, values: impl IntoIterator<Item = T>) -> Self {
        let values = values.into_iter().map(|value| value.to_param()).collect();
        self.params.push(Bound::Each(values, T::NULL));
        self
    }

    /// A text that PostgreSQL runs in place of the first.
    pub fn on_postgres(self, text: &'static str) -> Self {
        Self { postgres_text: Some(text), ..self }
    }

    /// How many values each list has. `None` if the query is no batch.
    pub(crate) fn batch_size(&self) -> Option<usize> {
        let mut sizes = self.params.iter().filter_map(|param| match param {
            Bound::One(_) => None,
            Bound::Each(values, _) => Some(values.len()),
        });
        let size = sizes.next()?;
        assert!(sizes.all(|other| other == size), "lists of different lengths for: {}", self.text);
        Some(size)
    }

    /// JSON escapes NUL, so the text suits PostgreSQL as it is.
    pub fn bind_json(mut self, value: &impl Serialize) -> Self {
        let text = serde_json::to_string(value).expect("stored types have text keys");
        self.params.push(Bound::One(Param::Text(Some(text))));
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
