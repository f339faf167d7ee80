//! Keeps each application's row in the desk's queue.

use lasthop_db::{Reader, Result, Transaction};
use lasthop_wire::handoff::NoticeState;

use crate::{
    model::{application::Application, told::Told},
    store::{desk_queue, letters, receipts},
};

/// Brings an application's row up to date, in the transaction that changed it or took its receipt.
pub async fn track(transaction: &Transaction, application: &Application) -> Result<()> {
    desk_queue::put(transaction, application, told(transaction, application).await?).await
}

/// `None` if there is no decision that the citizen should know of.
pub async fn told(reader: &Reader, application: &Application) -> Result<Option<Told>> {
    if !Told::matters_to(application) {
        return Ok(None);
    }
    Ok(Some(match receipts::best_state(reader, &application.id).await? {
        Some(NoticeState::Seen) => Told::Seen,
        _ if letters::is_posted(reader, &application.id).await? => Told::Posted,
        Some(NoticeState::Sent) => Told::Sent,
        Some(NoticeState::Unreachable) => Told::Unreachable,
        None => Told::Nobody,
    }))
}
