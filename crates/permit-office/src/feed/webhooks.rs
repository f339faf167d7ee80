//! Sends each event to each subscriber, with a bounded number of retries. MCP ends here.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Job, Next, Queue, Result, Transaction, Work};
use lasthop_net::{Webhook, WebhookFailure};
use lasthop_serve::metrics::{Counters, counters};
use serde_json::json;

use super::{callbacks::Callbacks, settings::WebhookSettings};
use crate::{
    model::{event::EventId, ids::SubscriptionId, webhook::WebhookId},
    store::{queues, webhooks},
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

pub struct Posted {
    event_id: EventId,
    subscription_id: SubscriptionId,
    failure: Option<WebhookFailure>,
}

impl WebhookSender {
    pub fn new(
        database: Arc<Database>,
        callbacks: Callbacks,
        settings: WebhookSettings,
        attempts: Counters,
    ) -> Self {
        Self { database, callbacks, settings, attempts }
    }
}

impl Work for WebhookSender {
    const QUEUE: Queue = queues::WEBHOOKS;
    /// `decide` and `stdio` are other processes, and their decisions should leave as fast.
    const LOOK_EVERY: SignedDuration = SignedDuration::from_millis(50);

    /// `None` if the webhook's subscription has ended.
    type Report = Option<Posted>;

    fn concurrency(&self, _origin: &str) -> u32 {
        PER_ORIGIN
    }

    async fn attempt(&self, job: &Job, now: Timestamp) -> Result<Option<Posted>> {
        let id = WebhookId::from(job.subject.as_str());
        let Some(pending) = webhooks::find(&self.database, &id, now).await? else {
            return Ok(None);
        };
        let oldest = webhooks::oldest_pending(&self.database, &pending.subscription_id).await?;
        let (cursor, event_id) = (pending.cursor(oldest), pending.event.id.clone());
        let client = self.callbacks.client_for(pending.subscriber_role(), &pending.url);
        let webhook = Webhook {
            url: &pending.url,
            subscription_id: pending.subscription_id.as_str(),
            message_id: id.as_str(),
            secrets: &pending.secrets(now),
            body: json!(pending.event.into_occurrence(Some(cursor))).to_string().into(),
        };
        let failure = webhook.post(client, now).await.err();
        Ok(Some(Posted { event_id, subscription_id: pending.subscription_id, failure }))
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        posted: &Option<Posted>,
        now: Timestamp,
    ) -> Result<Next> {
        if let Some(Posted { event_id, subscription_id, failure }) = posted {
            let (event, subscription) = (event_id.as_str(), subscription_id.as_str());
            let count = |outcome| self.attempts.with_label_values(&[outcome]).inc();
            match (failure, self.settings.retry.retry_at(job.failures, now)) {
                (None, _) => {
                    tracing::info!(event, subscription, "a webhook was acknowledged");
                    count("sent");
                }
                (Some(failure), Some(at)) if !failure.is_final() => {
                    tracing::info!(event, subscription, %failure, "a webhook failed, and will be retried");
                    count("retry");
                    return Ok(Next::Retry(at));
                }
                (Some(failure), _) => {
                    tracing::warn!(event, subscription, %failure, "gave up on a webhook; the event can still be polled");
                    count("given_up");
                }
            }
        }
        webhooks::delete(transaction, &job.subject.as_str().into()).await?;
        Ok(Next::Done)
    }
}
