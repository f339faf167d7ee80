//! Posts receipts: to a source with its token, and to the host as a signed webhook.

use std::{collections::HashMap, slice, sync::Arc};

use jiff::Timestamp;
use lasthop_db::{Database, Health, Job, Next, Queue, Result, Schedule, Transaction, Work};
use lasthop_net::{SendError, read_capped, signed};
use lasthop_wire::{handoff::ReceiptAnswer, signing::WebhookSecret};
use reqwest::{RequestBuilder, Response, StatusCode, header::CONTENT_TYPE};
use serde::Deserialize;

use crate::{
    ledger::{Ledger, reminders},
    model::{
        ids::NoticeId,
        receipt::{ReceiptId, source_of_lane},
    },
    store::{
        locking, queues,
        receipts::{self, StoredReceipt},
    },
    watching::{SourceUrl, Sources},
};

const POSTS_PER_RECEIVER: u32 = 8;
const LARGEST_ANSWER: usize = 4096;

/// The `[receipts]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReceiptsConfig {
    url: SourceUrl,
    secret: WebhookSecret,
}

pub struct Receipts {
    pub database: Arc<Database>,
    pub ledger: Ledger,
    pub sources: Sources,
    pub http: reqwest::Client,
    pub host: Option<ReceiptsConfig>,
    pub retry: Schedule,
}

#[derive(Default)]
pub struct Posted {
    /// `None` if the receipt or its receiver is gone.
    status: Option<Result<StatusCode, SendError>>,
    /// The receipt's notice, if the answer bears on its reminders.
    notice: Option<NoticeId>,
    is_seen_at_the_source: bool,
}

/// The outcome of a post, or `None` if the config no longer names the receiver.
type Sent = Option<Result<Response, SendError>>;

impl Work for Receipts {
    const QUEUE: Queue = queues::RECEIPTS;
    const MOST_AHEAD: usize = 128;

    type Loaded = Option<StoredReceipt>;
    type Report = Posted;

    fn concurrency(&self, _lane: &str) -> u32 {
        POSTS_PER_RECEIVER
    }

    async fn load(&self, jobs: &[Job], _: Timestamp) -> Result<Vec<Self::Loaded>> {
        let ids = Vec::from_iter(jobs.iter().map(|job| job.subject.as_str()));
        let found = receipts::find(&self.database, &ids).await?.into_iter();
        let mut found: HashMap<_, _> = found.map(|it| (it.id.to_string(), it)).collect();
        Ok(ids.into_iter().map(|id| found.remove(id)).collect())
    }

    async fn attempt(&self, _: &Job, stored: Self::Loaded, now: Timestamp) -> Result<Posted> {
        let Some(StoredReceipt { id, lane, body, notice, is_awaited }) = stored else {
            return Ok(Posted::default());
        };
        let sent = match source_of_lane(&lane) {
            Some(source) => self.post_to_source(source, body).await,
            None => self.post_to_host(&id, body, now).await,
        };
        let status =
            sent.as_ref().map(|sent| sent.as_ref().map(Response::status).map_err(Clone::clone));
        let is_seen_at_the_source = match sent {
            Some(Ok(response)) if response.status() == StatusCode::OK => says_seen(response).await,
            _ => false,
        };
        // A reminder that begins to wait later sends a receipt of its own.
        let notice = notice.filter(|_| is_awaited || is_seen_at_the_source);
        Ok(Posted { status, notice, is_seen_at_the_source })
    }

    fn health(&self, posted: &Posted) -> Health {
        match &posted.status {
            None => Health::Unknown,
            Some(Ok(status)) if is_final(*status) => Health::Up,
            Some(Err(SendError::Connection | SendError::Tls)) => Health::Down,
            Some(_) => Health::Doubtful { not_before: None },
        }
    }

    /// A receipt's own row is changed only under its job's lease.
    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &Posted)]) -> Result<()> {
        locking::notices(transaction, &notices(batch), &[]).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Posted)],
    ) -> Result<Vec<bool>> {
        let free = locking::free_notices(transaction, &notices(batch)).await?;
        Ok(batch.iter().map(|(_, it)| it.notice.is_none_or(|id| free.contains(&id))).collect())
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        posted: &Posted,
        now: Timestamp,
    ) -> Result<Next> {
        Ok(self.record_all(transaction, &[(job, posted)], now).await?[0])
    }

    async fn record_all(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Posted)],
        now: Timestamp,
    ) -> Result<Vec<Next>> {
        let (mut nexts, mut done) = (Vec::new(), Vec::new());
        for &(job, posted) in batch {
            if let Some(notice) = posted.notice {
                let is_seen = posted.is_seen_at_the_source;
                reminders::handle_answer(&self.ledger, transaction, notice, is_seen, now).await?;
            }
            let next = self.next_try(posted, job.failures, now);
            if let Some(fault) = posted.fault() {
                let (receipt, retried) = (job.subject.clone(), next.is_some());
                let log =
                    move || tracing::warn!(receipt, fault, retried, "a receipt was not taken");
                transaction.after_commit(log);
            }
            done.extend(next.is_none().then_some(job.subject.as_str()));
            nexts.push(next.unwrap_or(Next::Done));
        }
        receipts::delete(transaction, &done).await?;
        Ok(nexts)
    }
}

impl Receipts {
    async fn post_to_host(&self, id: &ReceiptId, body: String, now: Timestamp) -> Sent {
        let ReceiptsConfig { url, secret } = self.host.as_ref()?;
        let request = self.http.post(url.0.clone());
        let request = signed(request, id.as_str(), slice::from_ref(secret), body.into(), now);
        Some(request.send().await.map_err(Into::into))
    }

    async fn post_to_source(&self, name: &str, body: String) -> Sent {
        let source = self.sources.get(name)?;
        let with_body =
            |it: RequestBuilder| it.header(CONTENT_TYPE, "application/json").body(body.clone());
        let sent = source.post(source.receipts_url.as_ref()?, with_body).await;
        Some(sent.map_err(|error| match error {
            lasthop_mcp_client::Error::Silent => SendError::Timeout,
            _ => SendError::Connection,
        }))
    }

    /// `None` if it is done with. While the receiver is down, a receipt uses up none of its retries.
    fn next_try(&self, posted: &Posted, failures: u32, now: Timestamp) -> Option<Next> {
        match self.health(posted) {
            Health::Down => Some(Next::Wait(now)),
            Health::Doubtful { .. } => self.retry.retry_at(failures, now).map(Next::Retry),
            Health::Up | Health::Unknown => None,
        }
    }
}

impl Posted {
    fn fault(&self) -> Option<String> {
        match self.status.as_ref()? {
            Ok(status) => (!status.is_success()).then(|| status.to_string()),
            Err(error) => Some(error.to_string()),
        }
    }
}

fn notices(batch: &[(&Job, &Posted)]) -> Vec<NoticeId> {
    batch.iter().filter_map(|(_, posted)| posted.notice).collect()
}

async fn says_seen(response: Response) -> bool {
    let body = read_capped(response, LARGEST_ANSWER).await.ok().flatten().unwrap_or_default();
    serde_json::from_slice(&body).is_ok_and(|answer: ReceiptAnswer| answer.seen)
}

/// The receipt was taken, or never will be. After a 401 or a 404 the operator may fix the set-up.
fn is_final(status: StatusCode) -> bool {
    status.is_success() || matches!(status.as_u16(), 400 | 410 | 413 | 422)
}
