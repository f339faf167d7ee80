//! What has become of a notice, as a whole. Each change is a receipt for the source and the host.

mod sending;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Result, Row, Transaction, Work, sql};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::handoff::{NoticeState, Receipt};
use sending::{HOST, lane_of};
pub use sending::{Receipts, ReceiptsConfig};
use serde_json::{Value, json};

use crate::{
    followups::holds,
    notices::{Kind, NoticeRef},
    watcher::Watcher,
    watches::Target,
};

/// After this long with nothing sent, someone should write a letter, though we keep trying.
pub const UNREACHABLE_AFTER: SignedDuration = SignedDuration::from_hours(24);

struct Progress {
    notice: NoticeRef,
    kind: Kind,
    created_at: Timestamp,
    source: Option<String>,
    /// The last one, or else the first with its `sequence` at 0.
    receipt: Receipt,
    is_seen: bool,
    is_overtaken: bool,
    sent: u32,
    queued: u32,
    escalating: u32,
}

impl Progress {
    async fn of(reader: &Reader, notice_id: i64) -> Result<Option<Self>> {
        sql("SELECT notices.id, notices.person_id, watch_id, digest, kind, event_id, notices.state,
                 receipts, seen_at, notices.created_at, source, target, arguments,
                 CAST(CASE WHEN notices.revision < watches.revision THEN 1 ELSE 0 END AS BIGINT) AS overtaken,
                 (SELECT COUNT(*) FROM deliveries JOIN contacts ON contacts.id = contact_id
                     LEFT JOIN suppressions USING (identity)
                     WHERE notice_id = $1 AND deliveries.state = 'sent'
                         AND COALESCE(suppressions.state, '') <> 'dead') AS sent,
                 (SELECT COUNT(*) FROM deliveries WHERE notice_id = $1 AND state = 'queued') AS queued,
                 (SELECT COUNT(*) FROM deliveries WHERE notice_id = $1 AND hold = 'escalation') AS escalating
             FROM notices LEFT JOIN watches ON watches.id = watch_id
             WHERE notices.id = $1 AND kind IN ('event', 'direct')")
            .bind(notice_id)
            .optional(reader, Self::read)
            .await
    }

    fn read(row: &Row) -> Result<Self> {
        let (notice, source) = (NoticeRef::read(row)?, row.optional::<String>("source")?);
        let target: Option<Target> = source.as_ref().map(|_| row.json("target")).transpose()?;
        let receipt = Receipt {
            // Not the row's id, which a restored database would use again.
            notice: sha256_hex(json!([notice.digest, notice.watch_id]).to_string())[..32]
                .to_owned(),
            sequence: row.get("receipts")?,
            state: row.optional_parse("state")?.unwrap_or(NoticeState::Unreachable),
            at: row.get("created_at")?,
            event: target.as_ref().and_then(Target::event).map(str::to_owned),
            arguments: source.as_ref().map(|_| row.json("arguments")).transpose()?,
            event_id: row.get("event_id")?,
        };
        Ok(Self {
            kind: row.parse("kind")?,
            created_at: receipt.at,
            is_seen: row.optional::<i64>("seen_at")?.is_some(),
            is_overtaken: row.get::<u32>("overtaken")? > 0,
            sent: row.get("sent")?,
            queued: row.get("queued")?,
            escalating: row.get("escalating")?,
            notice,
            source,
            receipt,
        })
    }
}

/// A receipt clears the time at which a notice is overdue. One that is queued again needs it back.
async fn watch_the_time(
    transaction: &Transaction,
    progress: &Progress,
    overdue_at: Timestamp,
) -> Result<()> {
    if progress.receipt.sequence > 0 {
        let update = sql("UPDATE notices SET overdue_at = $1 WHERE id = $2");
        update.bind(overdue_at).bind(progress.notice.id).run(transaction).await?;
    }
    Ok(())
}

impl Watcher {
    /// Call it after anything that may change how far a notice has got.
    pub async fn settle(&self, transaction: &Transaction, notice_id: i64) -> Result<()> {
        let Some(progress) = Progress::of(transaction, notice_id).await? else { return Ok(()) };
        let overdue_at = progress.created_at + UNREACHABLE_AFTER;
        if progress.escalating > 0 {
            holds::escalate_if_stranded(transaction, notice_id, self.clock.now()).await?;
        }
        let state = match progress {
            Progress { is_seen: true, .. } => NoticeState::Seen,
            Progress { sent: 1.., .. } => NoticeState::Sent,
            Progress { is_overtaken: true, .. } => return Ok(()),
            Progress { queued: 1.., .. } if self.clock.now() < overdue_at => {
                return watch_the_time(transaction, &progress, overdue_at).await;
            }
            // A contact that came after it was sent has not had it.
            Progress { kind: Kind::Direct, queued: 0, ref notice, .. }
                if self.queue_for_person(transaction, notice, None).await? =>
            {
                return watch_the_time(
                    transaction,
                    &progress,
                    self.clock.now() + UNREACHABLE_AFTER,
                )
                .await;
            }
            _ => NoticeState::Unreachable,
        };
        if progress.receipt.sequence > 0 && progress.receipt.state == state {
            return Ok(());
        }
        self.report(transaction, progress, state).await
    }

    async fn report(
        &self,
        transaction: &Transaction,
        progress: Progress,
        state: NoticeState,
    ) -> Result<()> {
        let Progress { notice, source, receipt, .. } = progress;
        let receipt =
            Receipt { sequence: receipt.sequence + 1, state, at: self.clock.now(), ..receipt };
        sql("UPDATE notices SET state = $1, receipts = $2, overdue_at = NULL WHERE id = $3")
            .bind(state.to_string())
            .bind(receipt.sequence)
            .bind(notice.id)
            .run(transaction)
            .await?;

        self.post_to_source(transaction, source.as_deref(), notice.id, &receipt).await?;
        if self.settings.receipts.is_some() {
            let mut body = json!(receipt);
            (body["type"], body["notice_id"]) = (json!("receipt"), json!(notice.id));
            (body["person"], body["watch"], body["source"]) =
                (json!(notice.person), json!(notice.watch_id), json!(source));
            self.post_later(transaction, HOST, None, &receipt, body).await?;
        }
        Ok(())
    }

    /// Posts the last receipt again, for the sake of its answer. Says whether there was one to post.
    pub async fn repeat_receipt(&self, transaction: &Transaction, notice_id: i64) -> Result<bool> {
        let progress = Progress::of(transaction, notice_id).await?;
        let Some(Progress { source, receipt, .. }) = progress.filter(|it| it.receipt.sequence > 0)
        else {
            return Ok(false);
        };
        let receipt = Receipt { at: self.clock.now(), ..receipt };
        self.post_to_source(transaction, source.as_deref(), notice_id, &receipt).await
    }

    /// Says whether the source takes receipts.
    async fn post_to_source(
        &self,
        transaction: &Transaction,
        source: Option<&str>,
        notice_id: i64,
        receipt: &Receipt,
    ) -> Result<bool> {
        let takes_receipts = |name: &&str| {
            receipt.event.is_some()
                && self.sources.get(*name).is_some_and(|it| it.receipts_url.is_some())
        };
        let Some(name) = source.filter(takes_receipts) else { return Ok(false) };
        self.post_later(transaction, &lane_of(name), Some(notice_id), receipt, json!(receipt))
            .await?;
        Ok(true)
    }

    /// `notice_id` is given if the answer matters to that notice's reminders.
    async fn post_later(
        &self,
        transaction: &Transaction,
        lane: &str,
        notice_id: Option<i64>,
        receipt: &Receipt,
        body: Value,
    ) -> Result<()> {
        let id = format!("rcpt_{}", &sha256_hex(json!([lane, receipt]).to_string())[..32]);
        sql("INSERT INTO receipts (id, lane, body, notice_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING")
            .bind(&id)
            .bind(lane)
            .bind_json(&body)
            .bind(notice_id)
            .run(transaction)
            .await?;
        Receipts::QUEUE.add(transaction, lane, &id, receipt.at).await
    }

    pub async fn note_seen(&self, transaction: &Transaction, notice_id: i64) -> Result<()> {
        let seen = sql(
            "UPDATE notices SET seen_at = $1, remind_at = NULL WHERE id = $2 AND seen_at IS NULL",
        );
        if seen.bind(self.clock.now()).bind(notice_id).run(transaction).await? == 1 {
            holds::cancel(transaction, notice_id).await?;
            self.settle(transaction, notice_id).await?;
        }
        Ok(())
    }

    /// Marks each notice that the message told: one address can be several people's contact.
    pub async fn mark_seen(&self, message_id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        let told = sql("SELECT notice_id FROM deliveries WHERE message_id = $1").bind(message_id);
        for id in told.all(&transaction, |row| row.get("notice_id")).await? {
            self.note_seen(&transaction, id).await?;
        }
        transaction.commit().await
    }
}
