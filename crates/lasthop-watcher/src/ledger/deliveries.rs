//! Queues deliveries: loads the contacts and notices, has them planned, and writes the plan.

use std::slice;

use lasthop_db::{NewJob, Result, Transaction};

use super::handle::Ledger;
use crate::{
    model::{
        contact::{Contact, ContactState},
        delivery::Missed,
        ids::AddressHash,
        notice::NoticeRef,
        plan::{NewDelivery, Plan, Planner, wakeups},
        watch::Watch,
    },
    store::{
        contacts, deliveries,
        locks::{ADDRESS, PERSON},
        notices,
        queues::DELIVERIES,
    },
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
        debug_assert!(PERSON.is_held(transaction, &contact.person));
        let plan = self.planner().for_contact(slice::from_ref(notice), contact, missed);
        write(transaction, plan).await.map(drop)
    }

    /// Queues a notice for each active contact that has not had it. Says whether there was one.
    pub(super) async fn queue_for_new_contacts(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
    ) -> Result<bool> {
        debug_assert!(PERSON.is_held(transaction, &notice.person));
        let contacts = contacts::active_of(transaction, &notice.person).await?;
        write(transaction, self.planner().first(notice, &contacts, None)).await
    }

    pub(super) async fn queue_reminder(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        reminder: u32,
    ) -> Result<()> {
        debug_assert!(PERSON.is_held(transaction, &notice.person));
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
        debug_assert!(PERSON.is_held(transaction, &contact.person));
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
        debug_assert!(ADDRESS.is_held(transaction, address));
        for contact in contacts::with_identity(transaction, address).await? {
            self.backfill(transaction, &contact, missed).await?;
        }
        Ok(())
    }

    /// Queues the current notices of a resumed watch, for each contact that has not had them.
    pub async fn backfill_watch(&self, transaction: &Transaction, watch: &Watch) -> Result<()> {
        debug_assert!(PERSON.is_held(transaction, &watch.person));
        let current = notices::current(transaction, &watch.person, self.clock.now()).await?;
        for notice in current.iter().filter(|it| it.watch_id.as_ref() == Some(&watch.id)) {
            for contact in contacts::active_of(transaction, &watch.person).await? {
                self.queue(transaction, notice, &contact, Missed::Resend).await?;
            }
        }
        Ok(())
    }

    pub(super) fn planner(&self) -> Planner<'_> {
        Planner { signer: &self.signer, now: self.clock.now() }
    }
}

/// For notices that may have been queued before. Says whether any delivery was new.
async fn write(transaction: &Transaction, plan: Plan) -> Result<bool> {
    let mut any_is_new = false;
    for new in &plan {
        any_is_new |= write_new(transaction, slice::from_ref(new)).await?;
    }
    Ok(any_is_new)
}

/// Stores the deliveries and wakes their threads. Either all of them are new or none is, and it says
/// which.
pub(super) async fn write_new(transaction: &Transaction, plan: &[NewDelivery]) -> Result<bool> {
    let ready = deliveries::ready_threads(transaction, plan).await?;
    if deliveries::insert(transaction, plan).await? == 0 {
        return Ok(false);
    }
    let jobs = Vec::from_iter(wakeups(plan, &ready).into_iter().map(|new| NewJob {
        lane: new.lane.clone(),
        subject: new.thread.to_string(),
        due_at: new.due_at(),
    }));
    DELIVERIES.add_all(transaction, jobs).await?;
    Ok(true)
}
