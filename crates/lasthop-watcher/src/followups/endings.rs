//! A watch ends by itself some time after its case is over, and its person is erased once nothing
//! needs them.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Result, Transaction, sql};

use super::ROWS_PER_COMMIT;
use crate::{contacts::confirming, tickets, watcher::Watcher, watches::Watch};

/// How long a sign-up may stay unfinished, and how long a direct notice shows a person to be in use.
pub const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How long an end waits for a source that is down, or for a delivery that is held.
const OVERDUE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// When to look whether the person is still needed.
pub async fn review_at(transaction: &Transaction, person: &str, time: Timestamp) -> Result<()> {
    let update = sql("UPDATE people SET review_at = $1 WHERE id = $2");
    update.bind(time).bind(person).run(transaction).await.map(drop)
}

/// Only once the source has been asked since, because the case may have been reopened meanwhile.
/// And only once its person has been told all, even of a gap whose warning waits for the next day.
async fn over(reader: &Reader, now: Timestamp) -> Result<Vec<Watch>> {
    sql("SELECT watches.* FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
         WHERE ends_at <= $1 AND (ends_at <= $2 OR (polled_at >= ends_at AND has_untold_gap = 0 AND NOT EXISTS (
             SELECT notice_id FROM notices JOIN deliveries ON notice_id = notices.id
             WHERE watch_id = watches.id AND deliveries.state = 'queued'
         ))) LIMIT $3")
    .bind(now)
    .bind(now - OVERDUE)
    .bind(ROWS_PER_COMMIT)
    .all(reader, Watch::read)
    .await
}

async fn due_for_review(reader: &Reader, now: Timestamp) -> Result<Vec<(String, bool)>> {
    let due = sql("SELECT id, holder FROM people WHERE review_at <= $1 LIMIT $2").bind(now);
    due.bind(ROWS_PER_COMMIT)
        .all(reader, |row| Ok((row.get("id")?, row.optional::<String>("holder")?.is_some())))
        .await
}

impl Watcher {
    pub(super) async fn end_watches(&self, now: Timestamp) -> Result<usize> {
        if over(&self.database, now).await?.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let watches = over(&transaction, now).await?;
        for watch in &watches {
            self.end_watch(&transaction, watch).await?;
            sql("DELETE FROM notices WHERE watch_id = $1")
                .bind(&watch.id)
                .run(&transaction)
                .await?;
            let forget = sql("UPDATE watches SET about = '{}' WHERE id = $1");
            forget.bind(&watch.id).run(&transaction).await?;
            review_at(&transaction, &watch.person, now).await?;
        }
        transaction.commit().await.map(|()| watches.len())
    }

    pub(super) async fn review_people(&self, now: Timestamp) -> Result<usize> {
        if due_for_review(&self.database, now).await?.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        let people = due_for_review(&transaction, now).await?;
        for (person, by_ticket) in &people {
            let is_needed = sql("SELECT 1 AS needed
                 WHERE EXISTS (SELECT id FROM notices WHERE person_id = $1 AND kind = 'direct' AND created_at > $2)
                    OR (EXISTS (SELECT id FROM watches WHERE person_id = $1 AND subscription_id IS NOT NULL)
                        AND ($3 = 0 OR EXISTS (SELECT id FROM contacts WHERE person_id = $1 AND removal IS NULL AND (confirmed = 1 OR created_at > $2))))")
                .bind(person)
                .bind(now - UNUSED_FOR)
                .bind(*by_ticket);
            if is_needed.exists(&transaction).await? {
                // A host may still read a watch that it has stopped.
                sql("DELETE FROM watches WHERE person_id = $1 AND is_resumable = 1 AND stopped_at <= $2 AND $3 = 1")
                    .bind(person)
                    .bind(now - UNUSED_FOR)
                    .bind(*by_ticket)
                    .run(&transaction)
                    .await?;
                review_at(&transaction, person, now + UNUSED_FOR).await?;
            } else {
                self.erase_in(&transaction, person).await?;
            }
        }
        transaction.commit().await.map(|()| people.len())
    }

    /// What was kept only to refuse a repeat, and addresses that nobody confirmed or approved.
    pub async fn forget_what_is_stale(&self, now: Timestamp) -> Result<()> {
        let transaction = self.database.write().await?;
        for (statement, age) in [
            ("DELETE FROM tickets WHERE used_at <= $1", tickets::REMEMBERED_FOR),
            ("DELETE FROM confirmations WHERE sent_at <= $1", confirming::REMEMBERED_FOR),
            ("DELETE FROM contacts WHERE confirmed = 0 AND created_at <= $1", UNUSED_FOR),
            ("DELETE FROM contacts WHERE awaits_approval = 1 AND created_at <= $1", UNUSED_FOR),
        ] {
            sql(statement).bind(now - age).run(&transaction).await?;
        }
        transaction.commit().await
    }
}
