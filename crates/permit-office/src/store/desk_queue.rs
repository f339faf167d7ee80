//! The `queue` table: one row for each application, with what the desk sorts and searches by.

use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use super::locks::{NUMBERING, WHOLE};
use crate::model::{
    application::Application, notice_status::NoticeStatus, queue::Entry, queue_words, stage::Stage,
};

/// As many as the query in [`applications`] has parameters.
pub const PAGE: usize = 25;

pub async fn put(
    transaction: &Transaction,
    application: &Application,
    told: Option<NoticeStatus>,
) -> Result<()> {
    let Application { reference, statement, citizen, place, case, .. } = application;
    let holder = statement.holder.as_deref().unwrap_or_default();
    // No row is deleted, so under this lock `changed` rises in commit order.
    NUMBERING.take(transaction, WHOLE).await?;
    sql("INSERT INTO queue (number, changed, stage, deadline, permit_type, told, words)
         VALUES ($1, (SELECT COALESCE(MAX(changed), 0) + 1 FROM queue), $2, $3, $4, $5, $6)
         ON CONFLICT (number) DO UPDATE
         SET changed = excluded.changed, stage = $2, deadline = $3, told = $5, words = $6")
    .bind(application.number)
    .bind(Stage::of(case))
    .bind(case.deadline())
    .bind(&application.permit_type)
    .bind(told)
    .bind(queue_words::of([reference, holder, citizen, place]))
    .execute(transaction)
    .await
}

#[derive(FromRow)]
pub struct ChangedEntry {
    pub changed: i64,
    #[row(flatten)]
    pub entry: Entry,
}

/// In the order in which they changed.
pub async fn changed_after(reader: &Reader, changed: i64, most: u32) -> Result<Vec<ChangedEntry>> {
    let query = sql("SELECT * FROM queue WHERE changed > $1 ORDER BY changed LIMIT $2");
    query.bind(changed).bind(most).all(reader).await
}

/// Takes at most [`PAGE`] numbers. The applications come in any order.
pub async fn applications(reader: &Reader, numbers: &[i64]) -> Result<Vec<Application>> {
    let query =
        sql("SELECT * FROM applications WHERE number IN ($1, $2, $3, $4, $5, $6, $7, $8, $9,
             $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25)");
    (0..PAGE).fold(query, |query, at| query.bind(numbers.get(at).copied())).all(reader).await
}
