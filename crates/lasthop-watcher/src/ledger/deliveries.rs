//! Queues deliveries: loads the contacts and notices, has them planned, and writes the plan.

use std::slice;

use jiff::SignedDuration;
use lasthop_db::{Result, Transaction};

use super::handle::Ledger;
use crate::{
    model::{
        contact::{Contact, ContactState},
        delivery::Missed,
        ids::AddressHash,
        notice::NoticeRef,
        plan::{Plan, Planner},
        watch::Watch,
    },
    store::{contacts, deliveries, notices, queues::DELIVERIES},
};

impl Ledger {
    /// Queues a notice for one contact, whatever the contact's state.
    pub async fn queue(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        contact: &Contact,
        missed: Missed,
    ) -> Result<()> {
        let plan = self.planner().for_contact(slice::from_ref(notice), contact, missed);
        write(transaction, plan).await.map(drop)
    }

    /// Queues a notice for each active contact of its person. Says whether anything was queued.
    pub(super) async fn queue_for_person(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        escalate: Option<SignedDuration>,
    ) -> Result<bool> {
        let contacts = contacts::active_of(transaction, &notice.person).await?;
        write(transaction, self.planner().first(notice, &contacts, escalate)).await
    }

    pub(super) async fn queue_reminder(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        reminder: u32,
    ) -> Result<()> {
        let waiting = deliveries::waiting_contacts(transaction, notice.id).await?;
        let contacts = contacts::active_of(transaction, &notice.person).await?;
        let plan = self.planner().reminder(notice, reminder, &contacts, &waiting);
        write(transaction, plan).await.map(drop)
    }

    /// Queues the person's current notices for a contact that was not active when they came.
    pub async fn backfill(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        missed: Missed,
    ) -> Result<()> {
        if contact.state == ContactState::Active {
            let current = notices::current(transaction, &contact.person, self.clock.now()).await?;
            write(transaction, self.planner().for_contact(&current, contact, missed)).await?;
        }
        Ok(())
    }

    /// Backfills the contact of everyone who has the address.
    pub async fn backfill_address(
        &self,
        transaction: &Transaction,
        address: &AddressHash,
        missed: Missed,
    ) -> Result<()> {
        for contact in contacts::with_identity(transaction, address).await? {
            self.backfill(transaction, &contact, missed).await?;
        }
        Ok(())
    }

    /// Queues the current notices of a resumed watch, for each contact that has not had them.
    pub async fn backfill_watch(&self, transaction: &Transaction, watch: &Watch) -> Result<()> {
        let current = notices::current(transaction, &watch.person, self.clock.now()).await?;
        for notice in current.iter().filter(|it| it.watch_id.as_ref() == Some(&watch.id)) {
            for contact in contacts::active_of(transaction, &watch.person).await? {
                self.queue(transaction, notice, &contact, Missed::Resend).await?;
            }
        }
        Ok(())
    }

    fn planner(&self) -> Planner<'_> {
        Planner { signer: &self.signer, now: self.clock.now() }
    }
}

/// Stores the deliveries and wakes their threads. Says whether any delivery was new.
async fn write(transaction: &Transaction, plan: Plan) -> Result<bool> {
    let mut any_is_new = false;
    for new in &plan {
        let thread_due_at = deliveries::due_at(transaction, &new.thread).await?;
        let is_new = deliveries::insert(transaction, new).await?;
        if is_new && new.wakes_thread(thread_due_at) {
            DELIVERIES.add(transaction, &new.lane, new.thread.as_str(), new.due_at()).await?;
        }
        any_is_new |= is_new;
    }
    Ok(any_is_new)
}
