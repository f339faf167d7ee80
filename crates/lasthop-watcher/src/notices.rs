//! A notice is one thing to tell a person. Every event becomes one here, however it arrived.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Result, Row, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::{
    events::{Occurrence, canonical},
    handoff::NoticeState,
};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    deliveries::{self, Delivery},
    profiles::Profile,
    receipts::UNREACHABLE_AFTER,
    sources::Source,
    watcher::Watcher,
    watches::{self, Watch},
};

/// How long the last notice of a finished watch waits for a contact.
const LAST_WORD_STANDS_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How long a direct notice that has reached nobody waits for a contact.
const DIRECT_STANDS_FOR: SignedDuration = SignedDuration::from_hours(3 * 24);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, ToSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = NoticeKind)]
pub enum Kind {
    /// Also a change in a tool's result or in a task.
    Event,
    /// Its watch does not work.
    Trouble,
    /// Its watch may have missed an event.
    Gap,
    Direct,
    Confirmation,
    Test,
    /// A contact that was added on the pages needs the approval of another.
    Approval,
    /// A contact was added on the pages.
    Addition,
    /// The contact that gets it has been removed.
    Farewell,
}

/// As much of a notice as it takes to queue it.
pub struct NoticeRef {
    pub id: i64,
    pub person: String,
    pub watch_id: Option<String>,
    pub digest: String,
}

impl NoticeRef {
    pub fn read(row: &Row) -> Result<Self> {
        let (id, digest) = (row.get("id")?, row.get("digest")?);
        Ok(Self { id, person: row.get("person_id")?, watch_id: row.optional("watch_id")?, digest })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Notice {
    id: i64,
    kind: Kind,
    /// Only the kinds `event` and `direct` come to have one.
    #[schema(value_type = Option<crate::schemas::NoticeState>, required)]
    state: Option<NoticeState>,
    #[schema(required)]
    seen_at: Option<Timestamp>,
    #[schema(required)]
    watch: Option<String>,
    /// For a direct notice, its idempotency key.
    event_id: String,
    created_at: Timestamp,
    deliveries: Vec<Delivery>,
}

impl Watcher {
    /// For each watch of a subscription, the events that concern it.
    pub async fn plan_for_all(
        &self,
        transaction: &Transaction,
        source: &Source,
        subscription_id: &str,
        events: &[Occurrence],
        concerns: impl Fn(&Watch, &Occurrence) -> bool,
    ) -> Result<()> {
        for watch in watches::sharing(transaction, subscription_id).await? {
            for event in events {
                if watch.topic.target.event() == Some(&event.name) && concerns(&watch, event) {
                    self.plan(transaction, &source.profile, &watch, event, None).await?;
                }
            }
        }
        Ok(())
    }

    /// Stores the notice and a delivery for each active contact, unless the event was seen before, has
    /// been overtaken, or is one that the profile keeps silent.
    pub async fn plan(
        &self,
        transaction: &Transaction,
        profile: &Profile,
        watch: &Watch,
        event: &Occurrence,
        value: Option<&str>,
    ) -> Result<()> {
        let (rules, now) = (&profile.rules, self.clock.now());
        let revision = rules.revision(&event.data);
        if revision.is_some() || rules.can_end_a_watch() {
            let is_latest = sql("UPDATE watches SET revision = COALESCE($1, revision),
                     ends_at = CASE WHEN $2 = 1 THEN $3 ELSE ends_at END
                 WHERE id = $4 AND ($1 IS NULL OR revision IS NULL OR revision <= $1)")
            .bind(revision)
            .bind(rules.can_end_a_watch())
            .bind(rules.ends_at(&event.data, now))
            .bind(&watch.id)
            .run(transaction)
            .await?
                == 1;
            if !is_latest {
                return Ok(());
            }
        }
        if revision.is_some() {
            deliveries::cancel(transaction, &watch.id, revision, "a later event overtook it")
                .await?;
        }
        if rules.is_silent(&event.data) {
            return Ok(());
        }

        let (data, value) = watch.without_echoes(&event.data, value);
        // With the data, because an event's id need be unique only within one subscription.
        let what = (&watch.topic.source, &event.name, &event.event_id, canonical(&event.data));
        let (event_hash, digest) =
            (sha256_hex(&event.event_id), sha256_hex(json!(what).to_string()));
        let added = sql("INSERT INTO notices (person_id, watch_id, event_id, event_hash, digest, revision, data, created_at, remind_at, value, overdue_at, kind)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'event')
             ON CONFLICT (watch_id, event_hash) DO NOTHING")
            .bind(&watch.person)
            .bind(&watch.id)
            .bind(&event.event_id)
            .bind(&event_hash)
            .bind(&digest)
            .bind(revision)
            .bind_json(&data)
            .bind(now)
            .bind(rules.remind_at(&event.data, 0, now))
            .bind(value)
            .bind(now + UNREACHABLE_AFTER)
            .run(transaction)
            .await?;
        if added == 0 {
            return Ok(());
        }
        // For `RETURNING`, SQLite would set up a temporary table.
        let id = sql("SELECT id FROM notices WHERE watch_id = $1 AND event_hash = $2")
            .bind(&watch.id)
            .bind(event_hash)
            .one(transaction, |row| row.get("id"))
            .await?;
        tracing::info!(event = event.event_id, notice = id, watch = watch.id, "received");
        let (person, watch_id) = (watch.person.clone(), Some(watch.id.clone()));
        self.dispatch(transaction, &NoticeRef { id, person, watch_id, digest }, profile).await
    }

    /// For a new notice. With no active contact, its person is unreachable from the start.
    pub async fn dispatch(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        profile: &Profile,
    ) -> Result<()> {
        let escalate = profile.rules.escalate.map(|period| period.0);
        if self.queue_for_person(transaction, notice, escalate).await? {
            return Ok(());
        }
        self.settle(transaction, notice.id).await
    }
}

/// The latest news of each of the person's watches, unless a silent event has overtaken it; the
/// warning of each that does not work; and their warnings of a gap and recent direct notices that have
/// reached no contact.
pub async fn standing(reader: &Reader, person: &str, now: Timestamp) -> Result<Vec<NoticeRef>> {
    sql("SELECT notices.id, notices.person_id, watch_id, digest FROM watches
         JOIN notices ON notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id AND kind = 'event')
         WHERE watches.person_id = $1 AND (subscription_id IS NOT NULL OR finished_at > $3)
             AND (notices.revision IS NULL OR notices.revision = watches.revision)
         UNION ALL
         SELECT notices.id, notices.person_id, watch_id, digest FROM watches
         JOIN notices ON notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id AND kind = 'trouble')
         WHERE watches.person_id = $1 AND warned_at >= failing_since
         UNION ALL
         SELECT notices.id, notices.person_id, watch_id, digest FROM watches
         JOIN notices ON notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id AND kind = 'gap')
         WHERE watches.person_id = $1 AND subscription_id IS NOT NULL AND gap_told_at IS NOT NULL AND NOT EXISTS (
             SELECT notice_id FROM deliveries WHERE notice_id = notices.id AND deliveries.state = 'sent'
         )
         UNION ALL
         SELECT id, person_id, watch_id, digest FROM notices
         WHERE person_id = $1 AND kind = 'direct' AND created_at > $2 AND NOT EXISTS (
             SELECT notice_id FROM deliveries WHERE notice_id = id AND deliveries.state = 'sent'
         )")
    .bind(person)
    .bind(now - DIRECT_STANDS_FOR)
    .bind(now - LAST_WORD_STANDS_FOR)
    .all(reader, NoticeRef::read)
    .await
}

/// A row for each delivery, and one for a notice that has none.
macro_rules! notices_where {
    ($condition:literal) => {
        sql(concat!(
            "SELECT notices.id, kind, notices.state AS reached, seen_at, watch_id, event_id,
                 notices.created_at, deliveries.*, address, removal
             FROM notices
             LEFT JOIN deliveries ON notice_id = notices.id
             LEFT JOIN contacts ON contacts.id = contact_id WHERE ",
            $condition,
            " ORDER BY notices.id, reminder, contacts.created_at, contacts.id"
        ))
    };
}

pub async fn find(reader: &Reader, id: i64) -> Result<Option<Notice>> {
    let rows = notices_where!("notices.id = $1").bind(id).all(reader, Notice::read).await?;
    Ok(merge(rows).pop())
}

pub async fn of(reader: &Reader, watch: &Watch) -> Result<Vec<Notice>> {
    notices_where!("watch_id = $1").bind(&watch.id).all(reader, Notice::read).await.map(merge)
}

pub async fn latest_of(reader: &Reader, person: &str, most: u32) -> Result<Vec<Notice>> {
    let query = notices_where!(
        "notices.id IN (SELECT id FROM notices WHERE person_id = $1 ORDER BY id DESC LIMIT $2)"
    );
    query.bind(person).bind(most).all(reader, Notice::read).await.map(merge)
}

impl Notice {
    fn read(row: &Row) -> Result<Self> {
        let delivery = row.optional::<i64>("notice_id")?.map(|_| Delivery::read(row));
        Ok(Self {
            id: row.get("id")?,
            kind: row.parse("kind")?,
            state: row.optional_parse("reached")?,
            seen_at: row.optional("seen_at")?,
            watch: row.optional("watch_id")?,
            event_id: row.get("event_id")?,
            created_at: row.get("created_at")?,
            deliveries: Vec::from_iter(delivery.transpose()?),
        })
    }
}

fn merge(mut rows: Vec<Notice>) -> Vec<Notice> {
    rows.dedup_by(|row, kept| {
        let is_same = row.id == kept.id;
        if is_same {
            kept.deliveries.append(&mut row.deliveries);
        }
        is_same
    });
    rows
}
