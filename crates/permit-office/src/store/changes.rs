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

/// In the order in which they changed.
pub async fn since(reader: &Reader, number: i64, most: u32) -> Result<Vec<Changed>> {
    let query =
        sql("SELECT id, changed FROM applications WHERE changed > $1 ORDER BY changed LIMIT $2");
    query.bind(number).bind(most).all(reader).await
}
