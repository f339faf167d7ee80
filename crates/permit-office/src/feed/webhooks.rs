//! Sends each event to each subscriber, with a bounded number of retries. MCP ends here.

use std::{collections::HashMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Health, Job, Next, Queue, Result, Transaction, Work};
use lasthop_net::{Webhook, WebhookFailure};
use lasthop_serve::metrics::{Counters, counters};

use super::{callbacks::Callbacks, settings::WebhookSettings};
use crate::{
    model::{
        event::EventId,
        ids::{ApplicationId, SubscriptionId},
        webhook::{PendingWebhook, WebhookId},
    },
    store::{locks::APPLICATION, queues, webhooks},
};

const PER_ORIGIN: u32 = 32;

pub fn webhook_attempts() -> Counters {
    let attempts =
        counters("webhook_attempts_total", "Webhooks, by what came of them.", &["outcome"]);
    // Prometheus misses the first rise of a series that did not start at zero.
    for outcome in ["sent", "retry", "given_up"] {
        attempts.with_label_values(&[outcome]);
    }
    attempts
}

#[derive(Clone)]
pub struct WebhookSender {
    database: Arc<Database>,
    callbacks: Callbacks,
    settings: WebhookSettings,
    attempts: Counters,
}

pub struct Attempt {
    application_id: ApplicationId,
    event_id: EventId,
    subscription_id: SubscriptionId,
    /// `None` if the subscription had expired, so that nothing was posted.
    outcome: Option<Result<(), WebhookFailure>>,
}

type Batch<'a> = [(&'a Job, &'a Option<Attempt>)];

impl WebhookSender {
    pub fn new(
        database: Arc<Database>,
        callbacks: Callbacks,
        settings: WebhookSettings,
        attempts: Counters,
    ) -> Self {
        Self { database, callbacks, settings, attempts }
    }

    /// Says what becomes of the job, and has that logged and counted once it is committed.
    fn conclude(
        &self,
        transaction: &Transaction,
        job: &Job,
        attempt: &Attempt,
        now: Timestamp,
    ) -> Next {
        let Some(outcome) = &attempt.outcome else { return Next::Done };
        let failure = outcome.as_ref().err();
        let retry_at = failure
            .filter(|it| !it.is_final())
            .and_then(|_| self.settings.retry.retry_at(job.failures, now));
        let (event, subscription) = (attempt.event_id.clone(), attempt.subscription_id.clone());
        let (failure, attempts) = (failure.map(ToString::to_string), self.attempts.clone());
        transaction.after_commit(move || {
            let (event, subscription) = (event.as_str(), subscription.as_str());
            let count = |outcome| attempts.with_label_values(&[outcome]).inc();
            match failure {
                None => {
                    tracing::info!(event, subscription, "a webhook was acknowledged");
                    count("sent");
                }
                Some(failure) if retry_at.is_some() => {
                    tracing::info!(event, subscription, %failure, "a webhook failed, and will be retried");
                    count("retry");
                }
                Some(failure) => {
                    tracing::warn!(event, subscription, %failure, "gave up on a webhook; the event can still be polled");
                    count("given_up");
                }
            }
        });
        retry_at.map_or(Next::Done, Next::Retry)
    }
}

impl Work for WebhookSender {
    const QUEUE: Queue = queues::WEBHOOKS;
    /// `decide` and `stdio` are other processes, and their decisions should leave as fast.
    const LOOK_EVERY: SignedDuration = SignedDuration::from_millis(50);
    const MOST_AHEAD: usize = 128;

    /// Both are `None` if the webhook has been deleted with its subscription.
    type Loaded = Option<PendingWebhook>;
    type Report = Option<Attempt>;

    fn concurrency(&self, _origin: &str) -> u32 {
        PER_ORIGIN
    }

    async fn load(&self, jobs: &[Job], _: Timestamp) -> Result<Vec<Self::Loaded>> {
        let ids = Vec::from_iter(jobs.iter().map(id_of));
        let found = webhooks::find(&self.database, &ids).await?;
        let mut by_id: HashMap<_, _> = found.into_iter().map(|it| (it.id.clone(), it)).collect();
        Ok(ids.iter().map(|id| by_id.remove(id)).collect())
    }

    async fn attempt(
        &self,
        _: &Job,
        pending: Self::Loaded,
        now: Timestamp,
    ) -> Result<Self::Report> {
        let Some(pending) = pending else { return Ok(None) };
        let (cursor, event_id, mut outcome) = (pending.cursor(), pending.event.id.clone(), None);
        if now < pending.expires_at {
            let client = self.callbacks.client_for(pending.subscriber_role(), &pending.url);
            let secrets = pending.secrets(now);
            let body = serde_json::to_string(&pending.event.into_occurrence(Some(cursor)));
            let webhook = Webhook {
                url: &pending.url,
                subscription_id: pending.subscription_id.as_str(),
                message_id: pending.id.as_str(),
                secrets: &secrets,
                body: body.expect("an event has text keys").into(),
            };
            outcome = Some(webhook.post(client, now).await.map(drop));
        }
        let PendingWebhook { application_id, subscription_id, .. } = pending;
        Ok(Some(Attempt { application_id, event_id, subscription_id, outcome }))
    }

    /// An origin that answers may be claimed ahead. None counts as down, since each webhook keeps to
    /// its own retries.
    fn health(&self, report: &Self::Report) -> Health {
        let is_sent = matches!(report, Some(Attempt { outcome: Some(Ok(())), .. }));
        if is_sent { Health::Up } else { Health::Unknown }
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &Self::Report)]) -> Result<()> {
        APPLICATION.take(transaction, applications(batch)).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Self::Report)],
    ) -> Result<Vec<bool>> {
        APPLICATION.take_free(transaction, applications(batch)).await?;
        let is_held = |it: &Attempt| APPLICATION.is_held(transaction, &it.application_id);
        Ok(batch.iter().map(|(_, report)| report.as_ref().is_none_or(is_held)).collect())
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        report: &Self::Report,
        now: Timestamp,
    ) -> Result<Next> {
        Ok(self.record_all(transaction, &[(job, report)], now).await?[0])
    }

    async fn record_all(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &Self::Report)],
        now: Timestamp,
    ) -> Result<Vec<Next>> {
        let (mut nexts, mut done) = (Vec::new(), Vec::new());
        for &(job, report) in batch {
            let next = report.as_ref().map(|it| self.conclude(transaction, job, it, now));
            done.extend((next == Some(Next::Done)).then(|| id_of(job)));
            nexts.push(next.unwrap_or(Next::Done));
        }
        webhooks::delete(transaction, &done).await.map(|()| nexts)
    }
}

fn id_of(job: &Job) -> WebhookId {
    job.subject.as_str().into()
}

fn applications<'a>(batch: &Batch<'a>) -> Vec<&'a ApplicationId> {
    batch.iter().filter_map(|(_, report)| Some(&report.as_ref()?.application_id)).collect()
}
