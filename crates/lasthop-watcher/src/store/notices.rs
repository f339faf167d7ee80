//! Reads notices: for a notice's page, and for a contact that has missed some.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, sql};

use crate::model::{
    ids::{ContactId, MessageId, NoticeId},
    notice::{Content, DIRECT_CURRENT_FOR, LAST_EVENT_CURRENT_FOR, NoticePage, NoticeRef},
    person::{Person, PersonId},
    stage::Course,
};

#[derive(FromRow)]
struct PageRow {
    id: NoticeId,
    event_id: String,
    #[row(flatten)]
    course: Course,
    #[row(flatten)]
    content: Content,
    #[row(flatten)]
    person: Person,
    seen_at: Option<Timestamp>,
    revision: Option<i64>,
    latest: Option<i64>,
}

/// The notice that a message told.
pub async fn page(
    reader: &Reader,
    contact: &ContactId,
    message: &MessageId,
) -> Result<Option<NoticePage>> {
    let row: Option<PageRow> = sql("SELECT notices.id, event_id, kind, source, target, value, data, details, seen_at, notices.revision, watches.revision AS latest,
                 stage, answer, answered_at, CASE WHEN subscription_id IS NOT NULL THEN reading END AS reading,
                 notices.person_id, handle, link_round, holder, locale, time_zone, quiet_hours
             FROM deliveries
             JOIN notices ON notices.id = notice_id
             JOIN people ON people.id = notices.person_id
             LEFT JOIN watches ON watches.id = watch_id
             WHERE message_id = $1 AND contact_id = $2 ORDER BY notice_id DESC LIMIT 1")
        .bind(message)
        .bind(contact)
        .optional(reader)
        .await?;
    Ok(row.map(|PageRow { id, event_id, course, content, person, seen_at, revision, latest }| {
        NoticePage {
            id,
            event_id,
            course,
            content,
            person,
            is_seen: seen_at.is_some(),
            is_overtaken: revision.is_some() && revision < latest,
        }
    }))
}

/// The person's notices that are still worth sending:
/// - the latest event of each watch, unless a silent event has overtaken it;
/// - the warning of each watch that does not work;
/// - warnings of a gap, and recent direct notices and digests, that have reached no contact.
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
         WHERE person_id = $1 AND kind IN ('direct', 'digest') AND watch_id IS NULL AND created_at > $2 AND stage IS NULL AND answer IS NULL AND NOT EXISTS (
             SELECT notice_id FROM deliveries WHERE notice_id = id AND deliveries.state = 'sent'
         )")
    .bind(person)
    .bind(now - DIRECT_CURRENT_FOR)
    .bind(now - LAST_EVENT_CURRENT_FOR)
    .all(reader)
    .await
}
