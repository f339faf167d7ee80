//! Receipts: how far the notice of an event has got.

use jiff::Timestamp;
use lasthop_db::{Parsed, Reader, Result, Transaction, sql};
use lasthop_wire::handoff::NoticeState;

use super::events::EventSubject;
use crate::model::{cursor::Position, ids::ApplicationId, principal::Principal};

pub struct NewReceipt<'a> {
    pub event: &'a EventSubject,
    /// A hash of the reporter and of its id for the notice.
    pub notice: String,
    pub sequence: u32,
    pub state: NoticeState,
    pub at: Timestamp,
    pub reporter: &'a Principal,
}

/// Says whether it is new. A repeat adds nothing.
pub async fn insert(transaction: &Transaction, receipt: NewReceipt<'_>) -> Result<bool> {
    sql("INSERT INTO receipts (position, notice, sequence, application_id, revision, state, at, actor)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING")
        .bind(receipt.event.position)
        .bind(receipt.notice)
        .bind(receipt.sequence)
        .bind(&receipt.event.application_id)
        .bind(receipt.event.data.revision)
        .bind(receipt.state.to_string())
        .bind(receipt.at)
        .bind(receipt.reporter.to_string())
        .run(transaction)
        .await
        .map(|added| added > 0)
}

/// Whether the citizen has read of this event on the status page.
pub async fn is_seen_on_page(reader: &Reader, event: Position) -> Result<bool> {
    sql("SELECT state FROM receipts WHERE position = $1 AND actor LIKE 'citizen%'")
        .bind(event)
        .exists(reader)
        .await
}

/// How far the notices of the application's latest event have got. A citizen may have signed up
/// twice, so the notice that got furthest counts.
pub async fn best_state(
    reader: &Reader,
    application: &ApplicationId,
) -> Result<Option<NoticeState>> {
    let states: Vec<Parsed<NoticeState>> = sql("SELECT state FROM receipts
         WHERE position = (SELECT MAX(position) FROM events WHERE application_id = $1)
             AND sequence = (SELECT MAX(sequence) FROM receipts AS later
                 WHERE later.position = receipts.position AND later.notice = receipts.notice)")
    .bind(application)
    .all(reader)
    .await?;
    Ok(states.into_iter().map(|Parsed(state)| state).max())
}
