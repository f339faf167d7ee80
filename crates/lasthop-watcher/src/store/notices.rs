//! Reads notices: for the API, for a notice's page, and for a contact that has missed some.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, sql};
use lasthop_wire::handoff::NoticeState;

use crate::model::{
    address::StoredAddress,
    delivery::{Delivery, DeliveryState},
    ids::{ContactId, MessageId, NoticeId, WatchId},
    notice::{
        Content, DIRECT_CURRENT_FOR, LAST_EVENT_CURRENT_FOR, Notice, NoticeKind, NoticePage,
        NoticeRef,
    },
    person::{Person, PersonId},
};

/// There is a row for each delivery, and one for a notice that has none.
#[derive(FromRow)]
struct NoticeRow {
    id: NoticeId,
    kind: NoticeKind,
    #[row(parse)]
    reached: Option<NoticeState>,
    seen_at: Option<Timestamp>,
    watch_id: Option<WatchId>,
    event_id: String,
    created_at: Timestamp,
    #[row(flatten, when = "notice_id")]
    delivery: Option<DeliveryRow>,
}

#[derive(FromRow)]
struct DeliveryRow {
    contact_id: ContactId,
    #[row(flatten)]
    to: StoredAddress,
    state: DeliveryState,
    attempts: u32,
    reminder: u32,
    reason: Option<String>,
    sent_at: Option<Timestamp>,
}

#[derive(FromRow)]
struct PageRow {
    #[row(flatten)]
    content: Content,
    #[row(flatten)]
    person: Person,
    seen_at: Option<Timestamp>,
    revision: Option<i64>,
    latest: Option<i64>,
}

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

pub async fn find(reader: &Reader, id: NoticeId) -> Result<Option<Notice>> {
    Ok(group(notices_where!("notices.id = $1").bind(id).all(reader).await?).pop())
}

pub async fn of_watch(reader: &Reader, watch: &WatchId) -> Result<Vec<Notice>> {
    notices_where!("watch_id = $1").bind(watch).all(reader).await.map(group)
}

pub async fn latest_of(reader: &Reader, person: &PersonId, most: u32) -> Result<Vec<Notice>> {
    let query = notices_where!(
        "notices.id IN (SELECT id FROM notices WHERE person_id = $1 ORDER BY id DESC LIMIT $2)"
    );
    query.bind(person).bind(most).all(reader).await.map(group)
}

/// The notice that a message told.
pub async fn page(
    reader: &Reader,
    contact: &ContactId,
    message: &MessageId,
) -> Result<Option<NoticePage>> {
    let row: Option<PageRow> = sql("SELECT kind, source, target, value, data, seen_at, notices.revision, watches.revision AS latest,
                 notices.person_id, people.*
             FROM deliveries
             JOIN notices ON notices.id = notice_id
             JOIN people ON people.id = notices.person_id
             LEFT JOIN watches ON watches.id = watch_id
             WHERE message_id = $1 AND contact_id = $2 ORDER BY notice_id DESC LIMIT 1")
        .bind(message)
        .bind(contact)
        .optional(reader)
        .await?;
    Ok(row.map(|PageRow { content, person, seen_at, revision, latest }| NoticePage {
        content,
        person,
        is_seen: seen_at.is_some(),
        is_overtaken: revision.is_some() && revision < latest,
    }))
}

/// The person's notices that are still worth sending:
/// - the latest event of each watch, unless a silent event has overtaken it;
/// - the warning of each watch that does not work;
/// - warnings of a gap, and recent direct notices, that have reached no contact.
pub async fn current(reader: &Reader, person: &PersonId, now: Timestamp) -> Result<Vec<NoticeRef>> {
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
    .bind(now - DIRECT_CURRENT_FOR)
    .bind(now - LAST_EVENT_CURRENT_FOR)
    .all(reader)
    .await
}

/// Makes one notice of each run of rows with the same id.
fn group(rows: Vec<NoticeRow>) -> Vec<Notice> {
    let mut notices: Vec<Notice> = Vec::new();
    for row in rows {
        let delivery = row.delivery.map(Delivery::from);
        match notices.last_mut() {
            Some(notice) if notice.id == row.id => notice.deliveries.extend(delivery),
            _ => notices.push(Notice {
                id: row.id,
                kind: row.kind,
                state: row.reached,
                seen_at: row.seen_at,
                watch: row.watch_id,
                event_id: row.event_id,
                created_at: row.created_at,
                deliveries: Vec::from_iter(delivery),
            }),
        }
    }
    notices
}

impl From<DeliveryRow> for Delivery {
    fn from(row: DeliveryRow) -> Self {
        let DeliveryRow { contact_id, to, state, attempts, reminder, reason, sent_at } = row;
        Self { contact: contact_id, kind: to.kind(), state, attempts, reminder, reason, sent_at }
    }
}
