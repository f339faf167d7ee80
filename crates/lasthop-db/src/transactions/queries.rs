//! The ways to run a query. Only a transaction can write.

use super::transaction::Transaction;
use crate::{
    engines::Reader,
    error::{Error, Result},
    rows::{FromRow, Query},
};

impl Query {
    pub async fn execute(self, transaction: &Transaction) -> Result<()> {
        transaction.answer(self).await.map(drop)
    }

    /// Returns how many rows changed.
    pub async fn run(self, transaction: &Transaction) -> Result<u64> {
        Ok(transaction.answer(self).await?.changed)
    }

    pub async fn all<T: FromRow>(self, reader: &Reader) -> Result<Vec<T>> {
        reader.answer(self).await?.all()
    }

    pub async fn optional<T: FromRow>(self, reader: &Reader) -> Result<Option<T>> {
        reader.answer(self).await?.first()
    }

    pub async fn one<T: FromRow>(self, reader: &Reader) -> Result<T> {
        reader.answer(self).await?.first()?.ok_or(Error::NoRow)
    }

    pub async fn exists(self, reader: &Reader) -> Result<bool> {
        Ok(!reader.answer(self).await?.rows.is_empty())
    }
}
