//! Which applications have changed. Every change takes the next number from one counter.

use lasthop_db::{FromRow, Reader, Result, sql};

use super::counters::CHANGES;
use crate::model::ids::ApplicationId;

#[derive(FromRow)]
pub struct Changed {
    pub id: ApplicationId,
    /// The number of the application's latest change.
    #[row(rename = "changed")]
    pub number: i64,
}

pub async fn latest_number(reader: &Reader) -> Result<i64> {
    CHANGES.latest(reader).await
}

pub async fn since(reader: &Reader, number: i64) -> Result<Vec<Changed>> {
    sql("SELECT id, changed FROM applications WHERE changed > $1").bind(number).all(reader).await
}
