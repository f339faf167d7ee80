//! The `receipts` table, which holds a receipt until its receiver has taken it.

use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{
    ids::NoticeId,
    receipt::{NewReceipt, ReceiptId},
};

#[derive(FromRow)]
pub struct StoredReceipt {
    pub id: ReceiptId,
    pub lane: String,
    /// As JSON text.
    pub body: String,
    #[row(rename = "notice_id")]
    pub notice: Option<NoticeId>,
    /// Whether a reminder of that notice waits for the answer.
    pub is_awaited: bool,
}

pub async fn insert(transaction: &Transaction, new: &[NewReceipt]) -> Result<()> {
    sql("INSERT INTO receipts (id, lane, body, notice_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
        .on_postgres("INSERT INTO receipts (id, lane, body, notice_id)
             SELECT * FROM unnest($1, $2, $3, $4) ON CONFLICT DO NOTHING")
        .bind_each(new.iter().map(|it| &it.id))
        .bind_each(new.iter().map(|it| &it.lane))
        .bind_each(new.iter().map(|it| it.body.to_string()))
        .bind_each(new.iter().map(|it| it.notice))
        .execute(transaction)
        .await
}

pub async fn find(reader: &Reader, ids: &[&str]) -> Result<Vec<StoredReceipt>> {
    macro_rules! where_id {
        ($condition:literal) => {
            concat!(
                "SELECT id, lane, body, notice_id,
                     COALESCE((SELECT has_asked FROM notices WHERE notices.id = notice_id), 0) AS is_awaited
                 FROM receipts WHERE id ",
                $condition
            )
        };
    }
    let query = sql(where_id!("= $1")).on_postgres(where_id!("= ANY($1)"));
    query.keyed().bind_each(ids).all(reader).await
}

pub async fn delete(transaction: &Transaction, ids: &[&str]) -> Result<()> {
    sql("DELETE FROM receipts WHERE id = $1")
        .on_postgres("DELETE FROM receipts WHERE id = ANY($1)")
        .bind_each(ids)
        .execute(transaction)
        .await
}
