//! Returned mail: whom it was for, whether it has been read before, and its deliveries.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    bounce::{Recipient, Resend, Returned},
    ids::{MessageId, NoticeId},
    selection::DeliveryId,
};

pub async fn recipients_of(reader: &Reader, message: &MessageId) -> Result<Vec<Recipient>> {
    sql("SELECT COALESCE(former_identity, identity) AS identity, notice_id, address, removal FROM deliveries JOIN contacts ON id = contact_id
         WHERE message_id = $1")
        .bind(message)
        .all(reader)
        .await
}

/// Says whether the report is new.
pub async fn add(transaction: &Transaction, digest: &[u8], now: Timestamp) -> Result<bool> {
    let insert =
        sql("INSERT INTO bounces (digest, created_at) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    Ok(insert.bind(digest).bind(now).run(transaction).await? > 0)
}

pub async fn any(reader: &Reader) -> Result<bool> {
    sql("SELECT digest FROM bounces LIMIT 1").exists(reader).await
}

pub async fn deliveries_of(reader: &Reader, message: &MessageId) -> Result<Vec<Returned>> {
    sql("SELECT * FROM deliveries WHERE message_id = $1").bind(message).all(reader).await
}

/// Also if the delivery is still queued: a bounce can be quicker than our own record of the send.
pub async fn fail_deliveries(
    transaction: &Transaction,
    message: &MessageId,
    reason: &str,
) -> Result<Vec<NoticeId>> {
    sql("UPDATE deliveries SET state = 'failed', reason = $1 WHERE message_id = $2 RETURNING notice_id")
        .bind(reason)
        .bind(message)
        .all(transaction)
        .await
}

pub async fn requeue(transaction: &Transaction, id: &DeliveryId, resend: Resend) -> Result<()> {
    sql("UPDATE deliveries SET state = 'queued', misconfigured = 1, bounced = $1, held_until = $2,
                 attempts = 0, retry_at = NULL, sent_at = NULL
             WHERE notice_id = $3 AND contact_id = $4 AND reminder = $5")
    .bind(resend.bounced)
    .bind(resend.at)
    .bind(id.notice)
    .bind(&id.contact)
    .bind(id.reminder)
    .execute(transaction)
    .await
}
