//! A notice is one thing to tell a person. Every event becomes one here, however it arrived.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::Occurrence;
use serde::Serialize;

use crate::{
    contacts::{self, ContactState},
    deliveries::{self, Delivery},
    people::PersonId,
    profiles::Profile,
    watches::Watch,
};

pub struct NoticeId {
    pub id: i64,
    pub watch_id: String,
}

impl NoticeId {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self { id: row.get("id")?, watch_id: row.get("watch_id")? })
    }
}

#[derive(Serialize)]
pub struct Notice {
    id: i64,
    event_id: String,
    created_at: Timestamp,
    deliveries: Vec<Delivery>,
}

/// Stores the notice and a delivery for each active contact, unless the event was seen before, has
/// been overtaken, or is one that the profile keeps silent.
pub async fn plan(
    transaction: &Transaction,
    profile: &Profile,
    watch: &Watch,
    event: &Occurrence,
    now: Timestamp,
) -> Result<()> {
    let revision = profile.revision(&event.data);
    if let Some(revision) = revision {
        let is_latest = sql("UPDATE watches SET revision = $1 WHERE id = $2 AND (revision IS NULL OR revision <= $1)")
            .bind(revision)
            .bind(&watch.id)
            .run(transaction)
            .await?
            == 1;
        if !is_latest {
            return Ok(());
        }
        deliveries::cancel(transaction, &watch.id, Some(revision), "a later event overtook it")
            .await?;
    }
    if profile.is_silent(&event.data) {
        return Ok(());
    }

    let new =
        sql("INSERT INTO notices (watch_id, event_id, event_hash, revision, data, created_at)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (watch_id, event_hash) DO NOTHING RETURNING id, watch_id")
        .bind(&watch.id)
        .bind(&event.event_id)
        .bind(sha256_hex(&event.event_id))
        .bind(revision)
        .bind_json(&event.data)
        .bind(now)
        .optional(transaction, NoticeId::read)
        .await?;
    let Some(notice) = new else { return Ok(()) };

    let contacts = contacts::of(transaction, &watch.person).await?;
    for contact in contacts.iter().filter(|contact| contact.state == ContactState::Active) {
        deliveries::queue(transaction, &notice, contact, now).await?;
    }
    Ok(())
}

/// The latest notice of each of the person's watches, unless a silent event has overtaken it.
pub async fn standing(reader: &Reader, person: &PersonId) -> Result<Vec<NoticeId>> {
    sql("SELECT notices.id, watch_id FROM watches
         JOIN notices ON notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id)
         WHERE person_id = $1 AND subscription_id IS NOT NULL
             AND (notices.revision IS NULL OR notices.revision = watches.revision)")
    .bind(person.as_str())
    .all(reader, NoticeId::read)
    .await
}

pub async fn of(reader: &Reader, watch: &Watch) -> Result<Vec<Notice>> {
    let mut notices =
        sql("SELECT id, event_id, created_at FROM notices WHERE watch_id = $1 ORDER BY id")
            .bind(&watch.id)
            .all(reader, |row| {
                let (id, event_id, created_at) =
                    (row.get("id")?, row.get("event_id")?, row.get("created_at")?);
                Ok(Notice { id, event_id, created_at, deliveries: Vec::new() })
            })
            .await?;
    for (notice_id, delivery) in deliveries::of(reader, watch).await? {
        if let Ok(position) = notices.binary_search_by_key(&notice_id, |notice| notice.id) {
            notices[position].deliveries.push(delivery);
        }
    }
    Ok(notices)
}
