//! The sweep that acts on due times: held news, planned notices, reminders, overdue notices, the end of a watch, and erasure.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use lasthop_db::{Database, Result};

use crate::{
    ledger::{self, Ledger},
    people::{Contacts, People},
    store::{held_news, listings, locking, locks::PERSON, progress, reminders, stages},
};

/// So that a backlog keeps nobody from the database for long.
const ROWS_PER_COMMIT: u32 = 100;

#[derive(Clone)]
pub struct Followups {
    pub database: Arc<Database>,
    pub ledger: Ledger,
    pub people: People,
    pub contacts: Contacts,
}

impl Followups {
    /// Each step handles one commit's worth of rows and says how many, until none is left. It
    /// waits for nobody who is locked: the next sweep comes back to them.
    pub async fn run(&self, now: Timestamp) -> Result<()> {
        while self.release_news(now).await? > 0 {}
        while self.advance_stages(now).await? > 0 {}
        while self.send_reminders(now).await? > 0 {}
        while self.report_overdue(now).await? > 0 {}
        while self.contacts.mask_removed(ROWS_PER_COMMIT).await? > 0 {}
        while self.people.end_due_watches(now, ROWS_PER_COMMIT).await? > 0 {}
        let mut may_have_erased = false;
        while self.people.review_due(now, ROWS_PER_COMMIT).await? > 0 {
            may_have_erased = true;
        }
        while self.people.purge_some(ROWS_PER_COMMIT).await? {
            may_have_erased = true;
        }
        if may_have_erased { self.database.scrub().await } else { Ok(()) }
    }

    async fn release_news(&self, now: Timestamp) -> Result<usize> {
        let due = held_news::people_due(&self.database, now, ROWS_PER_COMMIT).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let (transaction, mut people) =
            (self.database.write().await?, Vec::from_iter(BTreeSet::from_iter(&due)));
        PERSON.take_free(&transaction, &people).await?;
        people.retain(|person| PERSON.is_held(&transaction, person));
        let released =
            ledger::releases::release_due(&self.ledger, &transaction, &people, now).await?;
        transaction.commit().await.map(|()| released)
    }

    async fn advance_stages(&self, now: Timestamp) -> Result<usize> {
        let due = stages::ending(&self.database, now, ROWS_PER_COMMIT).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let locked = locking::free_notices(&transaction, &due).await?;
        let mut due = stages::ending(&transaction, now, ROWS_PER_COMMIT).await?;
        due.retain(|notice| locked.contains(notice));
        for notice in listings::with_ids(&transaction, &due).await? {
            ledger::advance_stage(&self.ledger, &transaction, &notice, now).await?;
        }
        transaction.commit().await.map(|()| due.len())
    }

    async fn send_reminders(&self, now: Timestamp) -> Result<usize> {
        let due = reminders::due(&self.database, now, ROWS_PER_COMMIT).await?;
        if due.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let locked = locking::free_notices(&transaction, &due).await?;
        for &notice in &locked {
            ledger::reminders::remind(&self.ledger, &transaction, notice, now).await?;
        }
        transaction.commit().await.map(|()| locked.len())
    }

    /// In an outage most deliveries are not even tried, so no attempt would find that a day is up.
    async fn report_overdue(&self, now: Timestamp) -> Result<usize> {
        let overdue = progress::overdue(&self.database, now, ROWS_PER_COMMIT).await?;
        if overdue.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let locked = locking::free_notices(&transaction, &overdue).await?;
        let mut overdue = progress::overdue(&transaction, now, ROWS_PER_COMMIT).await?;
        overdue.retain(|notice| locked.contains(notice));
        for &notice in &overdue {
            self.ledger.settle_overdue(&transaction, notice).await?;
        }
        transaction.commit().await.map(|()| overdue.len())
    }
}
