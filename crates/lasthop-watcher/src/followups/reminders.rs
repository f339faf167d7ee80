//! A notice that needs action is repeated until it is seen or overtaken. The person may have read
//! it at the source, so one that takes receipts is asked before each reminder.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Transaction, sql};
use lasthop_wire::events::Object;

use super::ROWS_PER_COMMIT;
use crate::{contacts, deliveries::Terms, notices::NoticeRef, watcher::Watcher};

/// How long a reminder waits for a source that is silent.
const WAIT_FOR_THE_SOURCE: SignedDuration = SignedDuration::from_mins(5);

/// The source has not said that the notice was seen, so a reminder that waited for that goes now.
pub async fn go_ahead(transaction: &Transaction, notice: i64, now: Timestamp) -> Result<()> {
    let update =
        sql("UPDATE notices SET remind_at = $1 WHERE id = $2 AND has_asked = 1 AND remind_at > $1");
    update.bind(now).bind(notice).run(transaction).await.map(drop)
}

impl Watcher {
    /// Says how many notices were due.
    pub(super) async fn send_reminders(&self, now: Timestamp) -> Result<usize> {
        let due = sql("SELECT id FROM notices WHERE remind_at <= $1 LIMIT $2").bind(now);
        let due = due.bind(ROWS_PER_COMMIT).all(&self.database, |row| row.get("id")).await?;
        if !due.is_empty() {
            let transaction = self.database.write().await?;
            for &id in &due {
                self.remind(&transaction, id, now).await?;
            }
            transaction.commit().await?;
        }
        Ok(due.len())
    }

    async fn remind(&self, transaction: &Transaction, id: i64, now: Timestamp) -> Result<()> {
        // Asked again under the write lock, since another node may have been quicker.
        let claim = sql("UPDATE notices SET remind_at = NULL WHERE id = $1 AND remind_at <= $2");
        if claim.bind(id).bind(now).run(transaction).await? == 0 {
            return Ok(());
        }
        let standing =
            sql("SELECT notices.*, source FROM notices JOIN watches ON watches.id = watch_id
             WHERE notices.id = $1 AND subscription_id IS NOT NULL
                 AND notices.id = (SELECT MAX(id) FROM notices WHERE watch_id = watches.id AND kind = 'event')
                 AND (notices.revision IS NULL OR notices.revision = watches.revision)")
            .bind(id)
            .optional(transaction, |row| {
                let (source, data): (String, Object) = (row.get("source")?, row.json("data")?);
                let reminder = row.get::<u32>("reminders")? + 1;
                Ok((NoticeRef::read(row)?, reminder, row.get::<bool>("has_asked")?, source, data))
            })
            .await?;
        let Some((notice, reminder, has_asked, source, data)) = standing else { return Ok(()) };
        if !has_asked && self.repeat_receipt(transaction, id).await? {
            let wait = sql("UPDATE notices SET has_asked = 1, remind_at = $1 WHERE id = $2");
            return wait.bind(now + WAIT_FOR_THE_SOURCE).bind(id).run(transaction).await.map(drop);
        }

        // Behind an outage they would pile up.
        let waiting: Vec<String> =
            sql("SELECT contact_id FROM deliveries WHERE notice_id = $1 AND state = 'queued'")
                .bind(id)
                .all(transaction, |row| row.get("contact_id"))
                .await?;
        for contact in contacts::active_of(transaction, &notice.person).await? {
            if !waiting.contains(&contact.id) {
                self.queue(transaction, &notice, &contact, Terms { reminder, ..Terms::default() })
                    .await?;
            }
        }
        let rules = self.sources.get(source.as_str()).map(|source| &source.profile.rules);
        sql("UPDATE notices SET reminders = $1, remind_at = $2, has_asked = 0 WHERE id = $3")
            .bind(reminder)
            .bind(rules.and_then(|rules| rules.remind_at(&data, reminder, now)))
            .bind(id)
            .run(transaction)
            .await
            .map(drop)
    }
}
