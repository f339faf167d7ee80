//! A delivery is one notice on its way to one contact.
//!
//! The deliveries of one watch to one contact form a thread. The outbox works on threads, so they go
//! out one at a time and in order.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, Work, sql};
use lasthop_wire::events::Object;
use serde::Serialize;

use crate::{
    contacts::{Address, Contact},
    notices::NoticeId,
    outbox::Outbox,
    watches::Watch,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeliveryState {
    Queued,
    Sent,
    Failed,
    Cancelled,
}

#[derive(Serialize)]
pub struct Delivery {
    contact: String,
    kind: &'static str,
    state: DeliveryState,
    attempts: u32,
    /// Why it has not been sent.
    reason: Option<String>,
    sent_at: Option<Timestamp>,
}

/// The head of a thread, with all that it takes to send it.
pub struct Outgoing {
    pub notice_id: i64,
    pub event_id: String,
    pub created_at: Timestamp,
    pub source: String,
    pub event: String,
    pub data: Object,
    pub contact_id: String,
    pub address: Address,
    pub time_zone: Option<String>,
    pub attempts: u32,
}

impl Outgoing {
    pub async fn first_of(reader: &Reader, thread: &str) -> Result<Option<Self>> {
        sql("SELECT notice_id, event_id, notices.created_at, source, event, data, contact_id, address,
                 time_zone, attempts
             FROM deliveries
             JOIN notices ON notices.id = notice_id
             JOIN watches ON watches.id = watch_id
             JOIN contacts ON contacts.id = contact_id
             JOIN people ON people.id = contacts.person_id
             WHERE thread = $1 AND deliveries.state = 'queued' ORDER BY notice_id LIMIT 1")
            .bind(thread)
            .optional(reader, Self::read)
            .await
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            notice_id: row.get("notice_id")?,
            event_id: row.get("event_id")?,
            created_at: row.get("created_at")?,
            source: row.get("source")?,
            event: row.get("event")?,
            data: row.json("data")?,
            contact_id: row.get("contact_id")?,
            address: row.json("address")?,
            time_zone: row.optional("time_zone")?,
            attempts: row.get("attempts")?,
        })
    }

    /// One that was cancelled during the attempt stays cancelled, unless it did go out.
    pub async fn update(
        &self,
        transaction: &Transaction,
        state: DeliveryState,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        sql("UPDATE deliveries SET state = $1, attempts = $2, reason = $3, sent_at = $4
             WHERE notice_id = $5 AND contact_id = $6 AND (state = 'queued' OR $1 = 'sent')")
        .bind(state.to_string())
        .bind(self.attempts)
        .bind(reason)
        .bind((state == DeliveryState::Sent).then_some(now))
        .bind(self.notice_id)
        .bind(&self.contact_id)
        .run(transaction)
        .await
        .map(drop)
    }
}

/// Does nothing if the contact has had this notice already.
pub async fn queue(
    transaction: &Transaction,
    notice: &NoticeId,
    contact: &Contact,
    now: Timestamp,
) -> Result<()> {
    let thread = format!("{}/{}", notice.watch_id, contact.id);
    // Waking a thread that waits to retry would use up the attempts of the delivery at its head.
    let is_first = !any_queued(transaction, &thread).await?;
    let added = sql("INSERT INTO deliveries (notice_id, contact_id, thread, state, attempts)
         VALUES ($1, $2, $3, 'queued', 0) ON CONFLICT (notice_id, contact_id) DO NOTHING")
    .bind(notice.id)
    .bind(&contact.id)
    .bind(&thread)
    .run(transaction)
    .await?;
    if added == 1 && is_first {
        Outbox::QUEUE.add(transaction, &contact.address.lane(), &thread, now).await?;
    }
    Ok(())
}

pub async fn any_queued(reader: &Reader, thread: &str) -> Result<bool> {
    sql("SELECT notice_id FROM deliveries WHERE thread = $1 AND state = 'queued' LIMIT 1")
        .bind(thread)
        .exists(reader)
        .await
}

/// Cancels what is queued for a watch: all of it, or what is older than a revision.
pub async fn cancel(
    transaction: &Transaction,
    watch_id: &str,
    older_than: Option<i64>,
    reason: &str,
) -> Result<()> {
    sql("UPDATE deliveries SET state = 'cancelled', reason = $1 WHERE state = 'queued'
         AND notice_id IN (SELECT id FROM notices WHERE watch_id = $2 AND ($3 IS NULL OR revision < $3))")
        .bind(reason)
        .bind(watch_id)
        .bind(older_than)
        .run(transaction)
        .await
        .map(drop)
}

pub async fn fail_all_to(transaction: &Transaction, contact_id: &str, reason: &str) -> Result<()> {
    sql("UPDATE deliveries SET state = 'failed', reason = $1 WHERE contact_id = $2 AND state = 'queued'")
        .bind(reason)
        .bind(contact_id)
        .run(transaction)
        .await
        .map(drop)
}

/// Each with the id of its notice.
pub async fn of(reader: &Reader, watch: &Watch) -> Result<Vec<(i64, Delivery)>> {
    sql("SELECT deliveries.*, address FROM notices
         JOIN deliveries ON notice_id = notices.id
         JOIN contacts ON contacts.id = contact_id
         WHERE watch_id = $1 ORDER BY contacts.created_at, contacts.id")
    .bind(&watch.id)
    .all(reader, |row| {
        let delivery = Delivery {
            contact: row.get("contact_id")?,
            kind: row.json::<Address>("address")?.kind(),
            state: row.parse("state")?,
            attempts: row.get("attempts")?,
            reason: row.optional("reason")?,
            sent_at: row.optional("sent_at")?,
        };
        Ok((row.get("notice_id")?, delivery))
    })
    .await
}
