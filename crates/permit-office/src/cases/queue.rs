//! Keeps each application's row in the desk's queue.

use lasthop_db::{Reader, Result, Transaction};
use lasthop_wire::handoff::NoticeState;

use crate::{
    model::{application::Application, notice_status::NoticeStatus},
    store::{desk_queue, letters, receipts},
};

/// Brings an application's row up to date, in the transaction that opened it or took its receipt.
pub async fn track(transaction: &Transaction, application: &Application) -> Result<()> {
    desk_queue::put(transaction, application, notice_status(transaction, application).await?).await
}

/// `None` if there is no decision that the citizen should know of.
pub async fn notice_status(
    reader: &Reader,
    application: &Application,
) -> Result<Option<NoticeStatus>> {
    if !NoticeStatus::matters_to(application) {
        return Ok(None);
    }
    let best = receipts::best_state(reader, &application.id).await?;
    // A letter adds nothing to a notice that was seen, so that case saves the query.
    let is_posted = !matches!(best, Some(NoticeState::Seen))
        && letters::is_posted(reader, &application.id).await?;
    Ok(Some(NoticeStatus::of(best, is_posted)))
}
