//! Keeps each notice's state up to date. Each change is a receipt for the source and the host.

use lasthop_db::{NewJob, Result, Transaction};
use lasthop_wire::handoff::NoticeState;

use super::{handle::Ledger, holds};
use crate::{
    model::{
        ids::NoticeId, notice::UNREACHABLE_AFTER, progress::Step, receipt::NewReceipt,
        settlement::Settlement,
    },
    store::{deliveries, locks::PERSON, progress, queues::RECEIPTS, receipts},
};

impl Ledger {
    pub async fn settle(&self, transaction: &Transaction, notice: NoticeId) -> Result<()> {
        self.settle_all(transaction, vec![notice]).await
    }

    /// Call this after anything that may change how far notices have got. The caller holds their
    /// people, so each change of state is reported once, and in order.
    pub async fn settle_all(
        &self,
        transaction: &Transaction,
        mut notices: Vec<NoticeId>,
    ) -> Result<()> {
        notices.sort_unstable();
        notices.dedup();
        let all = progress::of(transaction, &notices, self.receivers.exist()).await?;
        debug_assert!(all.iter().all(|it| PERSON.is_held(transaction, &it.notice.person)));
        let now = self.clock.now();
        let escalating = all.iter().filter(|it| it.escalating > 0).map(|it| it.notice.id);
        let escalating = Vec::from_iter(escalating);
        holds::escalate_if_failed(transaction, &escalating, now).await?;

        let mut settlement = Settlement::default();
        for progress in &all {
            match progress.next_step(now) {
                Step::Nothing => {}
                Step::WaitUntil(time) => settlement.wait_until(progress, time),
                Step::Report(state) => settlement.report(progress, state, &self.receivers, now),
                Step::TryNewContacts => {
                    if self.queue_for_new_contacts(transaction, &progress.notice).await? {
                        settlement.wait_until(progress, now + UNREACHABLE_AFTER);
                    } else {
                        settlement.report(progress, NoticeState::Unreachable, &self.receivers, now);
                    }
                }
            }
        }
        write(transaction, settlement).await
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

    /// Sends the source the last receipt again, since the answer says whether the notice was seen
    /// there. Gives `false` if there is no receipt yet, or the source takes none.
    pub(super) async fn ask_source(
        &self,
        transaction: &Transaction,
        notice: NoticeId,
    ) -> Result<bool> {
        let repeat = progress::of(transaction, &[notice], true).await?.pop().and_then(|progress| {
            self.receivers.for_source(&progress, &progress.last_receipt(self.clock.now())?)
        });
        let Some(repeat) = repeat else { return Ok(false) };
        enqueue(transaction, vec![repeat]).await.map(|()| true)
    }
}

pub(super) async fn write(transaction: &Transaction, settlement: Settlement) -> Result<()> {
    progress::set_reported(transaction, &settlement.states).await?;
    progress::set_overdue_at(transaction, &settlement.overdue_times).await?;
    enqueue(transaction, settlement.receipts).await
}

async fn enqueue(transaction: &Transaction, new: Vec<NewReceipt>) -> Result<()> {
    receipts::insert(transaction, &new).await?;
    let job =
        |NewReceipt { id, lane, due_at, .. }| NewJob { lane, subject: id.to_string(), due_at };
    RECEIPTS.add_all(transaction, new.into_iter().map(job).collect()).await
}
