//! Deletes what is kept only for a set time, a few rows in each transaction.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result};

use crate::{
    model::{confirmation, login, person::UNUSED_FOR, ration, ticket},
    store::{
        history, locking,
        locks::PERSON,
        logins,
        repeats::{self, Repeats},
        retention,
    },
};

const ROWS_PER_COMMIT: u32 = 200;

/// Deletes what was kept only to refuse a repeat, addresses that nobody confirmed or approved, and
/// the notices that are older than `notices_kept_for`.
pub async fn delete_stale(
    database: &Database,
    notices_kept_for: SignedDuration,
    now: Timestamp,
) -> Result<()> {
    delete_repeats(database, Repeats::Tickets, now - ticket::REMEMBERED_FOR).await?;
    delete_repeats(database, Repeats::Confirmations, now - confirmation::REMEMBERED_FOR).await?;
    delete_repeats(database, Repeats::Bounces, now - notices_kept_for).await?;
    delete_repeats(database, Repeats::PaidMessages, now - ration::LASTS).await?;
    delete_logins(database, now - login::RATION_LASTS).await?;
    delete_pending_contacts(database, now - UNUSED_FOR).await?;
    delete_old_notices(database, now - notices_kept_for).await
}

async fn delete_repeats(database: &Database, which: Repeats, time: Timestamp) -> Result<()> {
    loop {
        let transaction = database.write().await?;
        let deleted = repeats::delete_until(&transaction, which, time, ROWS_PER_COMMIT).await?;
        transaction.commit().await?;
        if deleted < u64::from(ROWS_PER_COMMIT) {
            return Ok(());
        }
    }
}

async fn delete_logins(database: &Database, time: Timestamp) -> Result<()> {
    loop {
        let transaction = database.write().await?;
        if !logins::delete_some_before(&transaction, time).await? {
            return Ok(());
        }
        transaction.commit().await?;
    }
}

async fn delete_pending_contacts(database: &Database, time: Timestamp) -> Result<()> {
    loop {
        let pending = retention::pending_contacts(database, time, ROWS_PER_COMMIT).await?;
        let Some((_, first)) = pending.first() else { return Ok(()) };
        let transaction = database.write().await?;
        // It waits for one person, and holds nobody meanwhile. So each round gets somewhere.
        PERSON.take(&transaction, [first]).await?;
        PERSON.take_free(&transaction, Vec::from_iter(pending.iter().map(|it| &it.1))).await?;
        for (contact, person) in &pending {
            if PERSON.is_held(&transaction, person) {
                retention::delete_pending_contact(&transaction, contact, person).await?;
            }
        }
        transaction.commit().await?;
    }
}

async fn delete_old_notices(database: &Database, time: Timestamp) -> Result<()> {
    let mut last = None;
    loop {
        let mut old = history::older_than(database, time, last.as_ref(), ROWS_PER_COMMIT).await?;
        let mut left = Vec::from_iter(old.iter().filter(|it| !it.is_needed).map(|it| it.id));
        while !left.is_empty() {
            let transaction = database.write().await?;
            let locked = locking::next_notices(&transaction, &mut left).await?;
            history::delete_unneeded(&transaction, &locked).await?;
            transaction.commit().await?;
        }
        last = old.pop();
        if last.is_none() {
            return Ok(());
        }
    }
}
