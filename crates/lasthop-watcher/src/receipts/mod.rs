//! What has become of a notice, as a whole. Each change is a receipt for the source and the host.

mod sending;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Row, Transaction, Work, sql};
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
const PATIENCE: SignedDuration = SignedDuration::from_hours(24);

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

impl Watcher {
    /// Call it after anything that may change how far a notice has got.
    pub async fn settle(&self, transaction: &Transaction, notice_id: i64) -> Result<()> {
        let progress = sql("SELECT notices.id, notices.person_id, watch_id, digest, kind, event_id, notices.state,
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
            .optional(transaction, Progress::read)
            .await?;
        let Some(progress) = progress else { return Ok(()) };
        if progress.escalating > 0 {
            holds::escalate_if_stranded(transaction, notice_id, self.clock.now()).await?;
        }
        let state = match progress {
            Progress { is_seen: true, .. } => NoticeState::Seen,
            Progress { sent: 1.., .. } => NoticeState::Sent,
            Progress { is_overtaken: true, .. } => return Ok(()),
            Progress { queued: 1.., .. } if self.clock.now() < progress.created_at + PATIENCE => {
                return Ok(());
            }
            // A contact that came after it was sent has not had it.
            Progress { kind: Kind::Direct, queued: 0, ref notice, .. }
                if self.queue_for_person(transaction, notice, None).await? =>
            {
                return Ok(());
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
        sql("UPDATE notices SET state = $1, receipts = $2 WHERE id = $3")
            .bind(state.to_string())
            .bind(receipt.sequence)
            .bind(notice.id)
            .run(transaction)
            .await?;

        let takes_receipts = |name: &&String| {
            receipt.event.is_some()
                && self.sources.get(name.as_str()).is_some_and(|it| it.receipts_url.is_some())
        };
        if let Some(name) = source.as_ref().filter(takes_receipts) {
            self.post_later(transaction, &lane_of(name), &receipt, json!(receipt)).await?;
        }
        if self.settings.receipts.is_some() {
            let mut body = json!(receipt);
            (body["type"], body["notice_id"]) = (json!("receipt"), json!(notice.id));
            (body["person"], body["watch"], body["source"]) =
                (json!(notice.person), json!(notice.watch_id), json!(source));
            self.post_later(transaction, HOST, &receipt, body).await?;
        }
        Ok(())
    }

    async fn post_later(
        &self,
        transaction: &Transaction,
        lane: &str,
        receipt: &Receipt,
        body: Value,
    ) -> Result<()> {
        let id = format!("rcpt_{}", &sha256_hex(json!([lane, receipt]).to_string())[..32]);
        sql("INSERT INTO receipts (id, lane, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
            .bind(&id)
            .bind(lane)
            .bind_json(&body)
            .run(transaction)
            .await?;
        Receipts::QUEUE.add(transaction, lane, &id, receipt.at).await
    }

    /// Marks each notice that the message told: one address can be several people's contact.
    pub async fn mark_seen(&self, message_id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        let newly_seen =
            sql("UPDATE notices SET seen_at = $1, remind_at = NULL WHERE seen_at IS NULL
                 AND id IN (SELECT notice_id FROM deliveries WHERE message_id = $2) RETURNING id")
            .bind(self.clock.now())
            .bind(message_id)
            .all(&transaction, |row| row.get("id"))
            .await?;
        for id in newly_seen {
            holds::cancel(&transaction, id).await?;
            self.settle(&transaction, id).await?;
        }
        transaction.commit().await
    }
}
