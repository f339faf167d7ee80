//! Keeps each notice's state up to date. Each change is a receipt for the source and the host.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_wire::handoff::NoticeState;

use super::{handle::Ledger, holds};
use crate::{
    model::{
        ids::{MessageId, NoticeId},
        notice::UNREACHABLE_AFTER,
        progress::{Progress, Step},
        receipt::NewReceipt,
    },
    store::{deliveries, progress, queues::RECEIPTS, receipts},
};

impl Ledger {
    /// Call this after anything that may change how far a notice has got.
    pub async fn settle(&self, transaction: &Transaction, notice: NoticeId) -> Result<()> {
        let Some(progress) = progress::of(transaction, notice).await? else { return Ok(()) };
        let now = self.clock.now();
        if progress.escalating > 0 {
            holds::escalate_if_failed(transaction, notice, now).await?;
        }
        match progress.next_step(now) {
            Step::Nothing => Ok(()),
            Step::WaitUntil(time) => restore_overdue_at(transaction, &progress, time).await,
            Step::Report(state) => self.report(transaction, &progress, state, now).await,
            Step::TryNewContacts => {
                if self.queue_for_person(transaction, &progress.notice, None).await? {
                    restore_overdue_at(transaction, &progress, now + UNREACHABLE_AFTER).await
                } else {
                    self.report(transaction, &progress, NoticeState::Unreachable, now).await
                }
            }
        }
    }

    pub async fn settle_all(
        &self,
        transaction: &Transaction,
        notices: Vec<NoticeId>,
    ) -> Result<()> {
        for notice in notices {
            self.settle(transaction, notice).await?;
        }
        Ok(())
    }

    /// For a notice whose time to reach someone has run out.
    pub async fn settle_overdue(&self, transaction: &Transaction, notice: NoticeId) -> Result<()> {
        progress::clear_overdue_at(transaction, notice).await?;
        self.settle(transaction, notice).await
    }

    /// A notice that has been seen needs neither its held deliveries nor its reminders.
    pub async fn mark_seen(&self, transaction: &Transaction, notice: NoticeId) -> Result<()> {
        if progress::set_seen(transaction, notice, self.clock.now()).await? {
            deliveries::cancel_after_seen(transaction, notice).await?;
            self.settle(transaction, notice).await?;
        }
        Ok(())
    }

    /// Marks each notice that the message told.
    pub async fn mark_message_seen(
        &self,
        transaction: &Transaction,
        message: &MessageId,
    ) -> Result<()> {
        for notice in deliveries::notices_told_by(transaction, message).await? {
            self.mark_seen(transaction, notice).await?;
        }
        Ok(())
    }

    /// Sends the source the last receipt again, since the answer says whether the notice was seen
    /// there. Gives `false` if there is no receipt yet, or the source takes none.
    pub(super) async fn ask_source(
        &self,
        transaction: &Transaction,
        notice: NoticeId,
    ) -> Result<bool> {
        let repeat = progress::of(transaction, notice).await?.and_then(|progress| {
            self.receivers.for_source(&progress, &progress.last_receipt(self.clock.now())?)
        });
        let Some(repeat) = repeat else { return Ok(false) };
        enqueue(transaction, &repeat).await.map(|()| true)
    }

    async fn report(
        &self,
        transaction: &Transaction,
        progress: &Progress,
        state: NoticeState,
        now: Timestamp,
    ) -> Result<()> {
        let Some(receipt) = progress.next_receipt(state, now) else { return Ok(()) };
        progress::set_reported(transaction, progress.notice.id, &receipt).await?;
        for new in self.receivers.plan(progress, &receipt) {
            enqueue(transaction, &new).await?;
        }
        Ok(())
    }
}

/// A receipt clears the time at which a notice is overdue. A notice that is queued again after a
/// receipt needs that time back.
async fn restore_overdue_at(
    transaction: &Transaction,
    progress: &Progress,
    time: Timestamp,
) -> Result<()> {
    if progress.reported().is_some() {
        progress::set_overdue_at(transaction, progress.notice.id, time).await?;
    }
    Ok(())
}

async fn enqueue(transaction: &Transaction, new: &NewReceipt) -> Result<()> {
    receipts::insert(transaction, new).await?;
    RECEIPTS.add(transaction, &new.lane, new.id.as_str(), new.due_at).await
}
