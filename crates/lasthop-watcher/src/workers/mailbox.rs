//! Polls an IMAP folder for returned mail. It is one job, so one node at a time does it.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_channels::{
    Senders,
    email::{Batch, Mailbox, MailboxError},
};
use lasthop_db::{Database, Job, Next, Queue, Result, Transaction, Work};

use super::bounces::{Effect, handle_bounce, lock_for};
use crate::{
    ledger::Ledger,
    store::{mailboxes, queues},
};

/// The job's lane and subject.
const IMAP: &str = "imap";

pub struct MailboxPolls {
    database: Arc<Database>,
    ledger: Ledger,
    mailbox: Mailbox,
}

impl MailboxPolls {
    /// Queues the first poll. `None` if the config names no mailbox.
    pub async fn open(
        database: Arc<Database>,
        ledger: Ledger,
        senders: &Senders,
    ) -> Result<Option<Self>> {
        let Some(mailbox) = senders.mailer().and_then(|it| it.mailbox()) else { return Ok(None) };
        // One upsert, so it needs no lock.
        let transaction = database.write().await?;
        Self::QUEUE.add(&transaction, IMAP, IMAP, ledger.clock.now()).await?;
        transaction.commit().await?;
        Ok(Some(Self { database, ledger, mailbox }))
    }
}

impl Work for MailboxPolls {
    const QUEUE: Queue = queues::MAILBOX;
    const ONLY_LOOKS: bool = true;

    type Loaded = ();
    type Report = Result<Batch, MailboxError>;

    fn concurrency(&self, _lane: &str) -> u32 {
        1
    }

    async fn attempt(&self, _: &Job, (): (), now: Timestamp) -> Result<Self::Report> {
        let position = mailboxes::position(&self.database, &self.mailbox.name()).await?;
        Ok(self.mailbox.read(position, now).await)
    }

    async fn lock(&self, transaction: &Transaction, done: &[(&Job, &Self::Report)]) -> Result<()> {
        let batches = done.iter().filter_map(|(_, read)| read.as_ref().ok());
        let reports = Vec::from_iter(batches.flat_map(|batch| &batch.reports));
        lock_for(transaction, &reports).await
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
            let effect = handle_bounce(&self.ledger, transaction, report).await?;
            if !matches!(effect, Effect::None | Effect::Unmatched) {
                tracing::warn!(status = report.status(), %effect, "a mail came back");
            }
        }
        mailboxes::set_position(transaction, &self.mailbox.name(), batch.position).await?;
        Ok(if batch.has_more { Next::Continue } else { Next::Wait(now + self.mailbox.every) })
    }
}
