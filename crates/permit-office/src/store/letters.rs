//! The decisions that a clerk has sent by post. A letter belongs to its decision's event.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::ids::ApplicationId;

/// Whether there is a letter about the application's latest event.
pub async fn is_posted(reader: &Reader, id: &ApplicationId) -> Result<bool> {
    sql("SELECT position FROM letters
         WHERE position = (SELECT MAX(position) FROM events WHERE application_id = $1)")
    .bind(id)
    .exists(reader)
    .await
}

pub async fn add(transaction: &Transaction, id: &ApplicationId) -> Result<()> {
    sql("INSERT INTO letters (position) SELECT MAX(position) FROM events WHERE application_id = $1
         ON CONFLICT DO NOTHING")
    .bind(id)
    .execute(transaction)
    .await
}

/// The revisions that the application has had since a letter was printed.
pub async fn revisions_after(
    reader: &Reader,
    id: &ApplicationId,
    printed: i64,
) -> Result<Vec<i64>> {
    let query = sql("SELECT revision FROM history WHERE application_id = $1 AND revision > $2");
    query.bind(id).bind(printed).all(reader).await
}
