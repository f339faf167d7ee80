//! Counts the messages that cost money. The caller holds the lane's ration.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{
    ids::{AddressHash, MessageId},
    ration::Spent,
};

pub struct Paid<'a> {
    pub message: &'a MessageId,
    pub lane: String,
    pub to: AddressHash,
    pub is_confirmation: bool,
}

pub async fn spent(reader: &Reader, next: &Paid<'_>, since: Timestamp) -> Result<Spent> {
    sql("SELECT COUNT(*) AS in_all, COUNT(*) FILTER (WHERE identity = $3) AS to_the_address,
             COUNT(*) FILTER (WHERE is_confirmation = 1) AS confirmations, COUNT(*) FILTER (WHERE message_id = $4) AS is_counted
         FROM paid_messages WHERE sent_at > $1 AND lane = $2")
        .bind(since)
        .bind(&next.lane)
        .bind(&next.to)
        .bind(next.message)
        .one(reader)
        .await
}

pub async fn count(transaction: &Transaction, paid: &Paid<'_>, now: Timestamp) -> Result<()> {
    sql("INSERT INTO paid_messages (message_id, lane, identity, is_confirmation, sent_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (message_id) DO UPDATE SET sent_at = $5")
        .bind(paid.message)
        .bind(&paid.lane)
        .bind(&paid.to)
        .bind(paid.is_confirmation)
        .bind(now)
        .execute(transaction)
        .await
}
