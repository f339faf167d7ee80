use serde::Serialize;

use crate::{Error, Reader, Result, Row, Transaction, columns::Param, engine::Answer};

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

impl Query {
    /// Promises that it reads a few rows by an index, so that it can run on the caller's thread.
    pub fn keyed(self) -> Self {
        Self { is_keyed: true, ..self }
    }

    pub fn bind(mut self, value: impl Into<Param>) -> Self {
        self.params.push(value.into());
        self
    }

    pub fn bind_json(self, value: &impl Serialize) -> Self {
        self.bind(serde_json::to_string(value).expect("stored types have text keys"))
    }

    /// Returns how many rows changed.
    pub async fn run(self, transaction: &Transaction) -> Result<u64> {
        Ok(self.answer(transaction).await?.changed)
    }

    pub async fn all<T>(self, reader: &Reader, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.answer(reader).await?.rows.into_iter().map(|row| read(&row)).collect()
    }

    pub async fn optional<T>(
        self,
        reader: &Reader,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        self.answer(reader).await?.rows.first().map(read).transpose()
    }

    pub async fn one<T>(self, reader: &Reader, read: impl Fn(&Row) -> Result<T>) -> Result<T> {
        self.optional(reader, read).await?.ok_or(Error::NoRow)
    }

    pub async fn exists(self, reader: &Reader) -> Result<bool> {
        Ok(!self.answer(reader).await?.rows.is_empty())
    }

    async fn answer(self, reader: &Reader) -> Result<Answer> {
        // SQLite would read a forgotten value as NULL, and say nothing.
        debug_assert!(
            !self.text.contains(&format!("${}", self.params.len() + 1)),
            "a value is missing for: {}",
            self.text
        );
        reader.answer(self).await
    }
}
