//! Lists deliveries across all people, and changes one on an operator's word.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use lasthop_channels::{Address, Kind};
use lasthop_db::{FromRow, Reader, Result, Row, Transaction, sql};

use crate::model::{
    address::{Removal, StoredAddress},
    contact::ContactState,
    delivery::DeliveryState,
    ids::{NoticeId, ThreadId},
    notice::NoticeKind,
    person::PersonId,
    selection::{Blockers, DeliveryId, Listed, Selection},
    stage::StoredStage,
    watch::WatchState,
};

/// The newest first, after `last` if that is given.
pub async fn page(
    reader: &Reader,
    selection: &Selection,
    last: Option<&DeliveryId>,
    most: u32,
) -> Result<Vec<Listed>> {
    let only = selection.only.as_ref();
    let oldest = only.map_or(NoticeId(0), |id| id.notice);
    let newest = only.or(last).map_or(NoticeId(i64::MAX), |id| id.notice);
    among(reader, oldest..=newest, selection, last, most).await
}

pub async fn of_notice(reader: &Reader, notice: NoticeId, most: u32) -> Result<Vec<Listed>> {
    among(reader, notice..=notice, &Selection::default(), None, most).await
}

/// `last` is a delivery of the newest of the `notices`.
async fn among(
    reader: &Reader,
    notices: RangeInclusive<NoticeId>,
    selection: &Selection,
    last: Option<&DeliveryId>,
    most: u32,
) -> Result<Vec<Listed>> {
    let only = selection.only.as_ref();
    sql("SELECT deliveries.*, address, removal, contacts.person_id, suppressions.state AS suppressed, notices.revision,
                 watches.revision AS latest, watches.state AS watch_state, finished_at, failing_since, kind, seen_at,
                 stage, answered_at
             FROM deliveries
             JOIN contacts ON contacts.id = contact_id
             JOIN notices ON notices.id = notice_id
             LEFT JOIN watches ON watches.id = watch_id
             LEFT JOIN suppressions ON suppressions.identity = contacts.identity
             WHERE notice_id BETWEEN $1 AND $2 AND due_at >= $3
                 AND ($4 IS NULL OR (contact_id = $4 AND reminder = $5))
                 AND ($6 IS NULL OR (notice_id, contact_id, reminder) < ($2, $6, $7))
                 AND ($8 IS NULL OR deliveries.state = $8) AND ($9 IS NULL OR address LIKE $9)
                 AND ($10 IS NULL OR contacts.person_id = $10)
                 AND ($11 IS NULL OR LOWER(deliveries.reason) LIKE LOWER($11) ESCAPE '!')
             ORDER BY notice_id DESC, contact_id DESC, reminder DESC LIMIT $12")
            .bind(notices.start())
            .bind(notices.end())
            .bind(selection.since.unwrap_or(Timestamp::UNIX_EPOCH))
            .bind(only.map(|id| &id.contact))
            .bind(only.map(|id| id.reminder))
            .bind(last.map(|id| &id.contact))
            .bind(last.map(|id| id.reminder))
            .bind(selection.state)
            .bind(selection.channel.map(address_pattern))
            .bind(selection.person.as_ref())
            .bind(selection.reason.as_deref().map(containing))
            .bind(most)
            .all(reader)
            .await
}

/// The delivery, if it is in the selection.
pub async fn find(
    reader: &Reader,
    selection: &Selection,
    id: &DeliveryId,
) -> Result<Option<Listed>> {
    Ok(page(reader, &selection.narrowed_to(id.clone()), None, 1).await?.pop())
}

pub async fn requeue(transaction: &Transaction, id: &DeliveryId, due_at: Timestamp) -> Result<()> {
    let update = sql(
        "UPDATE deliveries SET state = 'queued', attempts = 0, retry_at = NULL, held_until = NULL,
                         hold = NULL, misconfigured = 0, reason = NULL, due_at = $1
                     WHERE notice_id = $2 AND contact_id = $3 AND reminder = $4",
    );
    update
        .bind(due_at)
        .bind(id.notice)
        .bind(&id.contact)
        .bind(id.reminder)
        .execute(transaction)
        .await
}

pub async fn cancel(transaction: &Transaction, delivery: &Listed, reason: &str) -> Result<()> {
    let update = sql("UPDATE deliveries SET state = 'cancelled', reason = $1, due_at = $2
                     WHERE notice_id = $3 AND contact_id = $4 AND reminder = $5");
    let (update, id) = (update.bind(reason).bind(delivery.due_at), &delivery.id);
    update.bind(id.notice).bind(&id.contact).bind(id.reminder).execute(transaction).await
}

/// For LIKE, on an address as it is stored.
pub(super) fn address_pattern(kind: Kind) -> String {
    format!("{}%", kind.json_prefix())
}

/// For LIKE with `ESCAPE '!'`.
pub(super) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

#[derive(FromRow)]
struct ListedRow {
    #[row(flatten)]
    id: DeliveryId,
    #[row(flatten)]
    to: StoredAddress,
    person_id: PersonId,
    state: DeliveryState,
    attempts: u32,
    reason: Option<String>,
    due_at: Timestamp,
    sent_at: Option<Timestamp>,
    thread: ThreadId,
    removal: Option<Removal>,
    suppressed: Option<ContactState>,
    revision: Option<i64>,
    latest: Option<i64>,
    watch_state: Option<WatchState>,
    finished_at: Option<Timestamp>,
    failing_since: Option<Timestamp>,
    kind: NoticeKind,
    seen_at: Option<Timestamp>,
    stage: Option<StoredStage>,
    answered_at: Option<Timestamp>,
}

impl FromRow for Listed {
    fn from_row(row: &Row) -> Result<Self> {
        let found = ListedRow::from_row(row)?;
        let lane = found.to.whole().filter(|_| found.removal.is_none()).map(Address::lane);
        let blockers = Blockers {
            is_sent: found.state == DeliveryState::Sent,
            contact_is_removed: found.removal.is_some(),
            contact_is_suppressed: found.suppressed.is_some(),
            is_overtaken: found.revision.is_some() && found.revision < found.latest,
            watch_was_stopped: found.watch_state == Some(WatchState::Done)
                && found.finished_at.is_none(),
            is_answered: found.answered_at.is_some(),
            is_withdrawn: matches!(
                found.stage,
                Some(StoredStage::Cancelled | StoredStage::Expired)
            ),
            is_seen: found.seen_at.is_some(),
            watch_has_recovered: found.kind == NoticeKind::Trouble && found.failing_since.is_none(),
        };
        Ok(Self {
            notice: found.id.notice,
            reminder: found.id.reminder,
            id: found.id,
            person: found.person_id,
            channel: found.to.kind(),
            to: found.to.into_masked_text(),
            state: found.state,
            attempts: found.attempts,
            reason: found.reason,
            due_at: found.due_at,
            sent_at: found.sent_at,
            blocker: blockers.first(),
            thread: found.thread,
            lane,
        })
    }
}
