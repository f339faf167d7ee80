//! A delivery is one notice on its way to one contact.
//!
//! The deliveries of one watch to one contact form a thread. The outbox works on threads, so they go
//! out one at a time and in order. A direct notice has a thread to itself.

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::email::EmailAddress;
use lasthop_db::{Reader, Result, Row, Transaction, Work, sql};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    contacts::{self, Address, Contact, ContactState, Masked},
    followups::holds::Hold,
    notices::{self, NoticeRef},
    outbox::Outbox,
    watcher::Watcher,
};

/// `sent` means that the relay or push service accepted it.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeliveryState {
    Queued,
    Sent,
    Failed,
    Cancelled,
}

#[derive(Serialize, ToSchema)]
pub struct Delivery {
    contact: String,
    #[schema(value_type = crate::schemas::ContactKind)]
    kind: &'static str,
    state: DeliveryState,
    attempts: u32,
    /// 0 for the notice itself.
    reminder: u32,
    /// Why it has not been sent.
    #[schema(required)]
    reason: Option<String>,
    #[schema(required)]
    sent_at: Option<Timestamp>,
}

impl Delivery {
    /// From a row of `deliveries` with its contact's `address` and `removal`.
    pub fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            contact: row.get("contact_id")?,
            kind: Masked::read(row)?.kind(),
            state: row.parse("state")?,
            attempts: row.get("attempts")?,
            reminder: row.get("reminder")?,
            reason: row.optional("reason")?,
            sent_at: row.optional("sent_at")?,
        })
    }
}

/// What becomes of a delivery that failed or was cancelled, when its contact catches up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Missed {
    #[default]
    StaysSo,
    SendAgain,
}

#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub reminder: u32,
    pub escalate_at: Option<Timestamp>,
    pub missed: Missed,
}

impl Watcher {
    /// To every active contact. With `escalate`, mails wait that long behind the pushes, if there
    /// are any. Says whether anything was queued.
    pub async fn queue_for_person(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        escalate: Option<SignedDuration>,
    ) -> Result<bool> {
        let contacts = contacts::active_of(transaction, &notice.person).await?;
        let is_push = |contact: &Contact| matches!(contact.address, Address::Push(_));
        let wait = escalate.filter(|_| contacts.iter().any(is_push));
        let mut is_queued = false;
        for contact in &contacts {
            let escalate_at =
                wait.filter(|_| !is_push(contact)).map(|wait| self.clock.now() + wait);
            let terms = Terms { escalate_at, ..Terms::default() };
            is_queued |= self.queue(transaction, notice, contact, terms).await?;
        }
        Ok(is_queued)
    }

    /// Queues the notices that stand, for a contact that was not active when they were planned.
    pub async fn catch_up(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        missed: Missed,
    ) -> Result<()> {
        if contact.state == ContactState::Active {
            for notice in notices::standing(transaction, &contact.person, self.clock.now()).await? {
                self.queue(transaction, &notice, contact, Terms { missed, ..Terms::default() })
                    .await?;
            }
        }
        Ok(())
    }

    /// For everyone who has the address.
    pub async fn catch_up_all(
        &self,
        transaction: &Transaction,
        identity: &str,
        missed: Missed,
    ) -> Result<()> {
        for contact in contacts::with_identity(transaction, identity).await? {
            self.catch_up(transaction, &contact, missed).await?;
        }
        Ok(())
    }

    /// Does nothing, and says so, if the contact has had this notice already.
    pub async fn queue(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        contact: &Contact,
        Terms { reminder, escalate_at, missed }: Terms,
    ) -> Result<bool> {
        let now = self.clock.now();
        let thread = match &notice.watch_id {
            Some(watch_id) => format!("{watch_id}/{}", contact.id),
            None => format!("{}/{}", notice.id, contact.id),
        };
        // Waking a thread that waits to retry would only hurry the delivery at its head.
        let is_first =
            due_at(transaction, &thread).await?.is_none_or(|held_until| held_until > now);
        let hold = escalate_at.map(|_| Hold::Escalation);
        let added = sql("INSERT INTO deliveries
                 (notice_id, contact_id, reminder, thread, message_id, state, attempts, held_until, hold, reason, due_at, reminded_at)
             VALUES ($1, $2, $3, $4, $5, 'queued', 0, $6, $7, $8, $10, $11)
             ON CONFLICT (notice_id, contact_id, reminder) DO UPDATE SET state = 'queued', attempts = 0,
                 retry_at = NULL, held_until = NULL, hold = NULL, reason = NULL, sent_at = NULL, misconfigured = 0, due_at = $10
             WHERE $9 = 1 AND deliveries.state IN ('failed', 'cancelled')")
            .bind(notice.id)
            .bind(&contact.id)
            .bind(reminder)
            .bind(&thread)
            .bind(self.signer.message_id(&notice.digest, &contact.address.identity(), reminder))
            .bind(escalate_at)
            .bind(hold.map(|hold| hold.to_string()))
            .bind(hold.map(Hold::reason))
            .bind(missed == Missed::SendAgain)
            .bind(escalate_at.unwrap_or(now))
            .bind((reminder > 0).then_some(now))
        .run(transaction)
        .await?;
        if added == 1 && is_first {
            Outbox::QUEUE
                .add(transaction, &contact.address.lane(), &thread, escalate_at.unwrap_or(now))
                .await?;
        }
        Ok(added == 1)
    }
}

/// `None` if nothing is queued in the thread, and a time to come if all of it is held.
pub async fn due_at(reader: &Reader, thread: &str) -> Result<Option<Timestamp>> {
    sql("SELECT MIN(COALESCE(held_until, 0)) AS due_at FROM deliveries WHERE thread = $1 AND state = 'queued'")
        .bind(thread)
        .one(reader, |row| row.optional("due_at"))
        .await
}

/// The time until which a refusal holds part of the thread. A mail that came back has a wait of its own.
pub async fn held_until(
    reader: &Reader,
    thread: &str,
    now: Timestamp,
) -> Result<Option<Timestamp>> {
    sql("SELECT MAX(held_until) AS held_until FROM deliveries
         WHERE thread = $1 AND state = 'queued' AND held_until > $2 AND hold IS NULL AND bounced = 0")
    .bind(thread)
    .bind(now)
    .one(reader, |row| row.optional("held_until"))
    .await
}

/// Cancels what is queued for a watch: all of it, or what is older than a revision. Gives the notices.
pub async fn cancel(
    transaction: &Transaction,
    watch_id: &str,
    older_than: Option<i64>,
    reason: &str,
) -> Result<Vec<i64>> {
    // Nearly always there is nothing, and asking is far cheaper than an update that finds nothing.
    let notices = sql("SELECT id FROM notices WHERE watch_id = $1 AND ($2 IS NULL OR revision < $2)
         AND EXISTS (SELECT state FROM deliveries WHERE notice_id = notices.id AND deliveries.state = 'queued')")
        .bind(watch_id)
        .bind(older_than)
        .all(transaction, |row| row.get("id"))
        .await?;
    for &notice in &notices {
        sql("UPDATE deliveries SET state = 'cancelled', reason = $1 WHERE notice_id = $2 AND state = 'queued'")
            .bind(reason)
            .bind(notice)
            .run(transaction)
            .await?;
    }
    Ok(notices)
}

/// Ends what is queued for an address, whoever's contact it is, and gives the notices.
pub async fn end_all_to(
    transaction: &Transaction,
    identity: &str,
    state: DeliveryState,
    reason: &str,
) -> Result<Vec<i64>> {
    sql("UPDATE deliveries SET state = $1, reason = $2
         WHERE state = 'queued' AND contact_id IN (SELECT id FROM contacts WHERE identity = $3)
         RETURNING notice_id")
    .bind(state.to_string())
    .bind(reason)
    .bind(identity)
    .all(transaction, |row| row.get("notice_id"))
    .await
}

/// The identity of the address that a mail went to, and the address unless its contact is removed.
pub async fn mailed_to(
    reader: &Reader,
    message_id: &str,
) -> Result<Option<(String, Option<EmailAddress>)>> {
    sql("SELECT COALESCE(former_identity, identity) AS identity, address FROM deliveries JOIN contacts ON id = contact_id
         WHERE message_id = $1 AND push_key IS NULL")
        .bind(message_id)
        .optional(reader, |row| match row.json("address") {
            Ok(Address::Email(address)) => Ok((row.get("identity")?, Some(address))),
            _ => Ok((row.get("identity")?, None)),
        })
        .await
}

/// Also if it is still queued: a bounce can be quicker than our own record of the send.
pub async fn fail_message(
    transaction: &Transaction,
    message_id: &str,
    reason: &str,
) -> Result<Vec<i64>> {
    sql("UPDATE deliveries SET state = 'failed', reason = $1 WHERE message_id = $2 RETURNING notice_id")
        .bind(reason)
        .bind(message_id)
        .all(transaction, |row| row.get("notice_id"))
        .await
}
