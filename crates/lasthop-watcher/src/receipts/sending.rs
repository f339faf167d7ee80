//! Posts receipts: to a source with its token, and to the host as a signed webhook.

use std::{slice, sync::Arc};

use jiff::Timestamp;
use lasthop_db::{Health, Job, Next, Queue, Result, Transaction, Work, sql};
use lasthop_net::{SendError, read_capped, signed};
use lasthop_wire::{handoff::ReceiptAnswer, signing::WebhookSecret};
use reqwest::{RequestBuilder, Response, StatusCode, header::CONTENT_TYPE};
use serde::Deserialize;

use crate::{client::SourceError, followups::reminders, sources::SourceUrl, watcher::Watcher};

pub const HOST: &str = "host";
const PER_RECEIVER: u32 = 8;
const LARGEST_ANSWER: usize = 4096;

/// The `[receipts]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReceiptsConfig {
    url: SourceUrl,
    secret: WebhookSecret,
}

pub struct Receipts(pub Arc<Watcher>);

#[derive(Default)]
pub struct Posted {
    /// `None` if the receipt or its receiver is gone.
    status: Option<Result<StatusCode, SendError>>,
    /// The notice that it is of, if that may have reminders.
    notice_id: Option<i64>,
    is_seen_at_the_source: bool,
}

pub fn lane_of(source: &str) -> String {
    format!("source {source}")
}

impl Receipts {
    /// `None` if the config no longer names the receiver.
    async fn post(
        &self,
        id: &str,
        lane: &str,
        body: String,
        now: Timestamp,
    ) -> Option<Result<Response, SendError>> {
        let Watcher { settings, sources, http, .. } = &*self.0;
        let Some(name) = lane.strip_prefix(&lane_of("")) else {
            let ReceiptsConfig { url, secret } = settings.receipts.as_ref()?;
            let request =
                signed(http.post(url.0.clone()), id, slice::from_ref(secret), body.into(), now);
            return Some(request.send().await.map_err(Into::into));
        };
        let source = sources.get(name)?;
        let with_body =
            |it: RequestBuilder| it.header(CONTENT_TYPE, "application/json").body(body.clone());
        let sent = source.post(source.receipts_url.as_ref()?, with_body).await;
        Some(sent.map_err(|error| match error {
            SourceError::Silent => SendError::Timeout,
            _ => SendError::Connection,
        }))
    }
}

impl Work for Receipts {
    const QUEUE: Queue = Queue("receipts");
    const MOST_AHEAD: usize = 128;

    type Report = Posted;

    fn concurrency(&self, _lane: &str) -> u32 {
        PER_RECEIVER
    }

    async fn attempt(&self, job: &Job, now: Timestamp) -> Result<Self::Report> {
        let stored = sql("SELECT lane, body, notice_id FROM receipts WHERE id = $1")
            .keyed()
            .bind(&job.subject)
            .optional(&self.0.database, |row| {
                Ok((row.get::<String>("lane")?, row.get("body")?, row.optional("notice_id")?))
            })
            .await?;
        let Some((lane, body, notice_id)) = stored else { return Ok(Posted::default()) };
        let sent = self.post(&job.subject, &lane, body, now).await;
        let status =
            sent.as_ref().map(|sent| sent.as_ref().map(Response::status).map_err(Clone::clone));
        let is_seen_at_the_source = match sent {
            Some(Ok(response)) if response.status() == StatusCode::OK => says_seen(response).await,
            _ => false,
        };
        Ok(Posted { status, notice_id, is_seen_at_the_source })
    }

    fn health(&self, report: &Self::Report) -> Health {
        match &report.status {
            None => Health::Unknown,
            Some(Ok(status)) if is_final(*status) => Health::Up,
            Some(Err(SendError::Connection | SendError::Tls)) => Health::Down,
            Some(_) => Health::Doubtful { not_before: None },
        }
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Self::Report,
        now: Timestamp,
    ) -> Result<Next> {
        match report.notice_id {
            Some(id) if report.is_seen_at_the_source => self.0.note_seen(transaction, id).await?,
            Some(id) => reminders::go_ahead(transaction, id, now).await?,
            None => {}
        }
        let (fault, may_pass) = match &report.status {
            Some(Ok(status)) if !status.is_success() => {
                (Some(status.to_string()), !is_final(*status))
            }
            Some(Err(error)) => (Some(error.to_string()), true),
            _ => (None, false),
        };
        if let Some(fault) = fault {
            let retry_at = self.0.settings.deliveries.retry.retry_at(job.failures, now);
            let next = match retry_at {
                _ if self.health(report) == Health::Down => Some(Next::Wait(now)),
                retry_at => retry_at.filter(|_| may_pass).map(Next::Retry),
            };
            tracing::warn!(
                receipt = job.subject,
                fault,
                retried = next.is_some(),
                "a receipt was not taken"
            );
            if let Some(next) = next {
                return Ok(next);
            }
        }
        sql("DELETE FROM receipts WHERE id = $1").bind(&job.subject).run(transaction).await?;
        Ok(Next::Done)
    }
}

async fn says_seen(response: Response) -> bool {
    let body = read_capped(response, LARGEST_ANSWER).await.ok().flatten().unwrap_or_default();
    serde_json::from_slice(&body).is_ok_and(|answer: ReceiptAnswer| answer.seen)
}

/// It was taken, or it never will be. A 401 or a 404 may be mended.
fn is_final(status: StatusCode) -> bool {
    status.is_success() || matches!(status.as_u16(), 400 | 410 | 413 | 422)
}
