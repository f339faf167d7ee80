//! The delivery that a thread sends next, and the record of an attempt at it.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, sql};

use crate::{
    contacts::Address, deliveries::DeliveryState, followups::holds::Hold, letters::Content,
    people::Person,
};

pub struct Outgoing {
    pub notice_id: i64,
    pub event_id: String,
    pub message_id: String,
    pub due_at: Timestamp,
    /// Of the notice, or of this reminder.
    pub date: Timestamp,
    pub content: Content,
    /// 0 for the notice itself.
    pub reminder: u32,
    pub person: Person,
    pub contact_id: String,
    pub address: Address,
    pub push_key: Option<i64>,
    /// From a `Retry-After` for this contact.
    pub not_before: Option<Timestamp>,
    /// How often the mail has come back.
    pub bounced: u32,
    pub progress: Progress,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub state: DeliveryState,
    pub attempts: u32,
    /// When the schedule has the next attempt. A probe before then is not counted.
    pub retry_at: Option<Timestamp>,
    /// Until then it waits, and later deliveries may pass it.
    pub held_until: Option<Timestamp>,
    pub hold: Option<Hold>,
    /// Whether the last attempt met a fault in our own set-up.
    pub is_misconfigured: bool,
}

impl Outgoing {
    pub async fn next_of(reader: &Reader, thread: &str, now: Timestamp) -> Result<Option<Self>> {
        sql("SELECT notice_id, event_id, due_at, message_id, notices.created_at, kind, source, target, value, data, reminder, contact_id,
                 address, push_key, not_before, attempts, retry_at, reminded_at, bounced, contacts.person_id, people.*
             FROM deliveries
             JOIN notices ON notices.id = notice_id
             LEFT JOIN watches ON watches.id = watch_id
             JOIN contacts ON contacts.id = contact_id
             JOIN people ON people.id = contacts.person_id
             WHERE thread = $1 AND deliveries.state = 'queued' AND COALESCE(held_until, 0) <= $2
             ORDER BY notice_id LIMIT 1")
        .keyed()
        .bind(thread)
        .bind(now)
        .optional(reader, Self::read)
        .await
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            notice_id: row.get("notice_id")?,
            event_id: row.get("event_id")?,
            due_at: row.get("due_at")?,
            message_id: row.get("message_id")?,
            date: row.optional("reminded_at")?.unwrap_or(row.get("created_at")?),
            content: Content::read(row)?,
            reminder: row.get("reminder")?,
            person: Person::read(row)?,
            contact_id: row.get("contact_id")?,
            address: row.json("address")?,
            push_key: row.optional("push_key")?,
            not_before: row.optional("not_before")?,
            bounced: row.get("bounced")?,
            progress: Progress {
                state: DeliveryState::Queued,
                attempts: row.get("attempts")?,
                retry_at: row.optional("retry_at")?,
                held_until: None,
                hold: None,
                is_misconfigured: false,
            },
        })
    }

    /// One that was cancelled during the attempt stays cancelled, unless it did go out. One that
    /// has bounced already stays as the bounce left it.
    pub async fn update(
        &self,
        transaction: &Transaction,
        progress: Progress,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        sql("UPDATE deliveries
             SET state = $1, attempts = $2, retry_at = $3, held_until = $4, reason = $5, sent_at = $6, hold = $10,
                 misconfigured = $11, due_at = CASE WHEN $10 IS NULL THEN due_at ELSE $4 END
             WHERE notice_id = $7 AND contact_id = $8 AND reminder = $9 AND bounced = $12
                 AND (state = 'queued' OR (state = 'cancelled' AND $1 = 'sent'))")
            .bind(progress.state.to_string())
            .bind(progress.attempts)
            .bind(progress.retry_at)
            .bind(progress.held_until)
            .bind(reason)
            .bind((progress.state == DeliveryState::Sent).then_some(now))
            .bind(self.notice_id)
            .bind(&self.contact_id)
            .bind(self.reminder)
            .bind(progress.hold.map(|hold| hold.to_string()))
            .bind(progress.is_misconfigured)
            .bind(self.bounced)
            .run(transaction)
            .await
            .map(drop)
    }
}
