//! The `history` table: one entry for each revision of an application.

use jiff::Timestamp;
use lasthop_db::{FromRow, Json, Reader, Result, Transaction, sql};
use lasthop_wire::handoff::NoticeState;

use crate::model::{
    application::Application,
    history::{Change, Entry},
    ids::ApplicationId,
    principal::Principal,
};

pub async fn append(
    transaction: &Transaction,
    application: &Application,
    actor: &Principal,
    change: &Change,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO history (application_id, revision, at, actor, change) VALUES ($1, $2, $3, $4, $5)")
        .bind(&application.id)
        .bind(application.revision)
        .bind(now)
        .bind(actor.to_string())
        .bind_json(change)
        .execute(transaction)
        .await
}

#[derive(FromRow)]
struct ReceiptRow {
    revision: i64,
    at: Timestamp,
    actor: String,
    #[row(parse)]
    state: NoticeState,
}

impl From<ReceiptRow> for Entry {
    fn from(ReceiptRow { revision, at, actor, state }: ReceiptRow) -> Self {
        Self { revision, at, actor, change: Change::Receipt { state } }
    }
}

/// By revision, with each receipt after the change that it is for.
pub async fn of(reader: &Reader, id: &ApplicationId) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> =
        sql("SELECT * FROM history WHERE application_id = $1").bind(id).all(reader).await?;
    let receipts: Vec<ReceiptRow> =
        sql("SELECT * FROM receipts WHERE application_id = $1 ORDER BY at, sequence")
            .bind(id)
            .all(reader)
            .await?;
    entries.extend(receipts.into_iter().map(Entry::from));
    entries.sort_by_key(|entry| entry.revision);
    Ok(entries)
}

/// Takes out the citizen's name, and the clerks' words, which may be about them.
pub async fn erase_words(transaction: &Transaction, id: &ApplicationId) -> Result<()> {
    let changes: Vec<(i64, Json<Change>)> =
        sql("SELECT revision, change FROM history WHERE application_id = $1")
            .bind(id)
            .all(transaction)
            .await?;
    for (revision, Json(mut change)) in changes {
        change.erase_words();
        sql("UPDATE history SET change = $1, actor = CASE WHEN actor LIKE 'citizen:%' THEN 'citizen:' ELSE actor END
             WHERE application_id = $2 AND revision = $3")
            .bind_json(&change)
            .bind(id)
            .bind(revision)
            .execute(transaction)
            .await?;
    }
    Ok(())
}
