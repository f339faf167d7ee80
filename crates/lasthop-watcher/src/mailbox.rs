//! Polls an IMAP folder for returned mail. It is one job, so one node at a time does it.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_channels::email::{Batch, Mailbox, MailboxError, Position};
use lasthop_db::{Job, Next, Queue, Result, Transaction, Work, sql};

use crate::{bounces::Effect, watcher::Watcher};

const IMAP: &str = "imap";

pub struct MailboxPolls {
    watcher: Arc<Watcher>,
    mailbox: Mailbox,
}

impl MailboxPolls {
    pub async fn open(watcher: Arc<Watcher>, mailbox: Mailbox, now: Timestamp) -> Result<Self> {
        let transaction = watcher.database.write().await?;
        Self::QUEUE.add(&transaction, IMAP, IMAP, now).await?;
        transaction.commit().await.map(|()| Self { watcher, mailbox })
    }
}

impl Work for MailboxPolls {
    const QUEUE: Queue = Queue("mailbox");
    const ONLY_LOOKS: bool = true;

    type Report = Result<Batch, MailboxError>;

    fn concurrency(&self, _lane: &str) -> u32 {
        1
    }

    async fn attempt(&self, _: &Job, now: Timestamp) -> Result<Self::Report> {
        let position = sql("SELECT validity, next_uid FROM mailboxes WHERE name = $1")
            .bind(self.mailbox.name())
            .optional(&self.watcher.database, |row| {
                Ok(Position { validity: row.get("validity")?, next_uid: row.get("next_uid")? })
            })
            .await?;
        Ok(self.mailbox.read(position, now).await)
    }

    /// The effects and the position that is past them commit together.
    async fn record(
        &self,
        transaction: &Transaction,
        _: &Job,
        report: &Self::Report,
        now: Timestamp,
    ) -> Result<Next> {
        let batch = match report {
            Ok(batch) => batch,
            Err(error) => {
                tracing::error!(%error, "email.imap: cannot fetch returned mail");
                return Ok(Next::Retry(now + self.mailbox.every));
            }
        };
        for report in &batch.reports {
            let effect = self.watcher.take_back(transaction, report).await?;
            if !matches!(effect, Effect::None | Effect::Unmatched) {
                tracing::warn!(status = report.status(), %effect, "a mail came back");
            }
        }
        sql("INSERT INTO mailboxes (name, validity, next_uid) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET validity = $2, next_uid = $3")
        .bind(self.mailbox.name())
        .bind(batch.position.validity)
        .bind(batch.position.next_uid)
        .run(transaction)
        .await?;
        Ok(if batch.has_more { Next::Continue } else { Next::Wait(now + self.mailbox.every) })
    }
}
