//! The `receipts` table, which holds a receipt until its receiver has taken it.

use lasthop_db::{FromRow, Reader, Result, Transaction, sql};

use crate::model::{
    ids::NoticeId,
    receipt::{NewReceipt, ReceiptId},
};

#[derive(FromRow)]
pub struct StoredReceipt {
    pub lane: String,
    /// As JSON text.
    pub body: String,
    #[row(rename = "notice_id")]
    pub notice: Option<NoticeId>,
}

pub async fn insert(transaction: &Transaction, new: &NewReceipt) -> Result<()> {
    sql("INSERT INTO receipts (id, lane, body, notice_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
        .bind(&new.id)
        .bind(&new.lane)
        .bind_json(&new.body)
        .bind(new.notice)
        .execute(transaction)
        .await
}

pub async fn find(reader: &Reader, id: &ReceiptId) -> Result<Option<StoredReceipt>> {
    let query = sql("SELECT lane, body, notice_id FROM receipts WHERE id = $1");
    query.keyed().bind(id).optional(reader).await
}

pub async fn delete(transaction: &Transaction, id: &ReceiptId) -> Result<()> {
    sql("DELETE FROM receipts WHERE id = $1").bind(id).execute(transaction).await
}
