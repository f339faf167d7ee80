//! Repeats a notice that needs action. The person may have read it at the source, so a source that
//! takes receipts is asked before each reminder.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::handle::Ledger;
use crate::{
    model::{
        ids::NoticeId,
        reminder::{DueReminder, SOURCE_ANSWER_TIMEOUT},
    },
    store::reminders,
};

/// For a notice whose reminder has fallen due.
pub async fn remind(
    ledger: &Ledger,
    transaction: &Transaction,
    id: NoticeId,
    now: Timestamp,
) -> Result<()> {
    // Checked again in the transaction, since another node may have been quicker.
    if !reminders::claim(transaction, id, now).await? {
        return Ok(());
    }
    let Some(due) = reminders::find_current(transaction, id).await? else { return Ok(()) };
    let DueReminder { notice, source, data, reminders, has_asked } = due;
    if !has_asked && ledger.ask_source(transaction, id).await? {
        return reminders::await_answer(transaction, id, now + SOURCE_ANSWER_TIMEOUT).await;
    }

    let number = reminders + 1;
    ledger.queue_reminder(transaction, &notice, number).await?;
    let profile = ledger.profiles.of_source(&source);
    let next_at = profile.and_then(|profile| profile.rules.remind_at(&data, number, now));
    reminders::set_reminded(transaction, id, number, next_at).await
}

/// Takes the source's answer to a receipt. Unless the notice was seen there, a reminder that has
/// waited for the answer goes now.
pub async fn handle_answer(
    ledger: &Ledger,
    transaction: &Transaction,
    id: NoticeId,
    is_seen: bool,
    now: Timestamp,
) -> Result<()> {
    if is_seen {
        ledger.mark_seen(transaction, id).await
    } else {
        reminders::stop_waiting(transaction, id, now).await
    }
}
