//! Reads notices with their deliveries: one by its id, or a page of a watch's or a person's.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, sql};
use lasthop_wire::handoff::NoticeState;

use crate::model::{
    address::StoredAddress,
    delivery::{Delivery, DeliveryState},
    ids::{ContactId, NoticeId, WatchId},
    notice::{Content, Notice, NoticeKind},
    paging::Paging,
    person::{Person, PersonId},
    stage::Course,
};

const KINDS_OF_A_WATCH: [NoticeKind; 3] = [NoticeKind::Event, NoticeKind::Trouble, NoticeKind::Gap];

/// One page of a list.
pub struct Listing {
    /// The oldest first.
    pub notices: Vec<Notice>,
    /// If there are older notices, the id to read before.
    pub older: Option<NoticeId>,
}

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
    #[row(flatten)]
    content: Content,
    #[row(flatten)]
    course: Course,
    #[row(flatten)]
    person: Person,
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

macro_rules! notices_where {
    ($condition:literal) => {
        concat!(
            "SELECT notices.id, kind, notices.state AS reached, seen_at, watch_id, event_id,
                 notices.created_at, deliveries.*, address, removal, source, target, value, data, details,
                 stage, answer, answered_at, CASE WHEN subscription_id IS NOT NULL THEN reading END AS reading,
                 notices.person_id, handle, link_round, holder, locale, time_zone, quiet_hours
             FROM notices
             JOIN people ON people.id = notices.person_id
             LEFT JOIN watches ON watches.id = watch_id
             LEFT JOIN deliveries ON notice_id = notices.id
             LEFT JOIN contacts ON contacts.id = contact_id WHERE ",
            $condition,
            " ORDER BY notices.id, reminder, contacts.created_at, contacts.id"
        )
    };
}

pub async fn find(reader: &Reader, id: NoticeId) -> Result<Option<Notice>> {
    Ok(with_ids(reader, &[id]).await?.pop())
}

/// The index orders a watch's notices within each kind, so a page is read from each.
pub async fn of_watch(reader: &Reader, watch: &WatchId, paging: Paging) -> Result<Listing> {
    let mut ids = Vec::new();
    for kind in KINDS_OF_A_WATCH {
        let query = sql(
            "SELECT id FROM notices WHERE watch_id = $1 AND kind = $2 AND id < $3 ORDER BY id DESC LIMIT $4",
        );
        let query = query.bind(watch).bind(kind).bind(paging.before).bind(paging.rows_to_read());
        ids.extend(query.all::<NoticeId>(reader).await?);
    }
    listing(reader, ids, paging).await
}

pub async fn of_person(reader: &Reader, person: &PersonId, paging: Paging) -> Result<Listing> {
    let query =
        sql("SELECT id FROM notices WHERE person_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3");
    let query = query.bind(person).bind(paging.before).bind(paging.rows_to_read());
    listing(reader, query.all(reader).await?, paging).await
}

/// The person's news and warnings by date, that have come or been answered `since` then. The first page
/// also has as many of those that are planned next.
pub async fn history(
    reader: &Reader,
    person: &PersonId,
    since: Timestamp,
    paging: Paging,
) -> Result<Listing> {
    macro_rules! dated {
        ($condition:literal, $order:literal) => {
            concat!(
                "SELECT created_at, id FROM notices WHERE person_id = $1 AND (created_at, id) < ($2, $3)
                     AND (created_at >= $4 OR answered_at >= $4) AND ",
                $condition, " ORDER BY ", $order, " LIMIT $5"
            )
        };
    }
    let last: Option<Timestamp> = sql("SELECT created_at FROM notices WHERE id = $1")
        .bind(paging.before)
        .optional(reader)
        .await?;
    let mut dated: Vec<(Timestamp, NoticeId)> = Vec::new();
    for query in [
        dated!("kind IN ('event', 'digest', 'trouble', 'gap')", "id DESC"),
        dated!("kind = 'direct' AND COALESCE(stage, '') <> 'planned'", "created_at DESC, id DESC"),
    ] {
        let query =
            sql(query).bind(person).bind(last.unwrap_or(Timestamp::MAX)).bind(paging.before);
        dated.extend(
            query
                .bind(since)
                .bind(paging.rows_to_read())
                .all::<(Timestamp, NoticeId)>(reader)
                .await?,
        );
    }
    dated.sort_by(|one, other| other.cmp(one));
    let older = paging.cut(&mut dated, |it| it.1);
    let mut ids = Vec::from_iter(dated.into_iter().map(|it| it.1));
    if last.is_none() {
        let planned = sql(
            "SELECT id FROM notices WHERE person_id = $1 AND kind = 'direct' AND stage = 'planned' ORDER BY created_at LIMIT $2",
        );
        ids.extend(planned.bind(person).bind(paging.most).all::<NoticeId>(reader).await?);
    }
    let mut notices = with_ids(reader, &ids).await?;
    notices.sort_by_key(|it| (it.created_at, it.id));
    Ok(Listing { notices, older })
}

async fn listing(reader: &Reader, mut ids: Vec<NoticeId>, paging: Paging) -> Result<Listing> {
    ids.sort_by(|one, other| other.cmp(one));
    let older = paging.cut(&mut ids, |id| *id);
    Ok(Listing { notices: with_ids(reader, &ids).await?, older })
}

/// The oldest first.
pub async fn with_ids(reader: &Reader, ids: &[NoticeId]) -> Result<Vec<Notice>> {
    let query =
        sql(notices_where!("notices.id = $1")).on_postgres(notices_where!("notices.id = ANY($1)"));
    let mut notices = group(query.bind_each(ids).all(reader).await?);
    notices.sort_by_key(|notice| notice.id);
    Ok(notices)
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
                content: row.content,
                course: row.course,
                person: row.person,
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
