//! Sends each event to each subscriber, with a bounded number of retries. MCP ends here.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Job, Next, Queue, Reader, Result, Row, Transaction, Work, sql};
use lasthop_net::{Webhook, WebhookFailure};
use lasthop_serve::tokens::random_id;
use lasthop_wire::{events::Occurrence, signing::WebhookSecret};
use serde_json::json;

use super::{Callbacks, feed};
use crate::Role;

const PER_ORIGIN: u32 = 32;

pub(super) async fn add(
    transaction: &Transaction,
    subscription_id: &str,
    origin: &str,
    position: i64,
    now: Timestamp,
) -> Result<()> {
    let id = random_id("msg");
    sql("INSERT INTO webhooks (id, subscription_id, position) VALUES ($1, $2, $3)")
        .bind(&id)
        .bind(subscription_id)
        .bind(position)
        .run(transaction)
        .await?;
    Callbacks::QUEUE.add(transaction, origin, &id, now).await
}

/// The first position that the subscriber has neither acknowledged nor been given up on.
pub(super) async fn oldest_waiting(reader: &Reader, subscription_id: &str) -> Result<Option<i64>> {
    sql("SELECT MIN(position) AS position FROM webhooks WHERE subscription_id = $1")
        .keyed()
        .bind(subscription_id)
        .one(reader, |row| row.optional("position"))
        .await
}

struct Waiting {
    subscription_id: String,
    subscriber: Role,
    url: String,
    secrets: Vec<WebhookSecret>,
    position: i64,
    event: Occurrence,
}

impl Waiting {
    fn read(row: &Row, now: Timestamp) -> Result<Self> {
        let mut secrets = vec![row.parse("secret")?];
        if now < row.get("old_secret_until")? {
            secrets.push(row.parse("old_secret")?);
        }
        let principal: String = row.get("principal")?;
        let role = principal.split_once(':').and_then(|(role, _)| role.parse().ok());
        Ok(Self {
            subscription_id: row.get("subscription_id")?,
            subscriber: role.unwrap_or(Role::Citizen),
            url: row.get("url")?,
            secrets,
            position: row.get("position")?,
            event: feed::read_occurrence(row)?,
        })
    }
}

pub struct Posted {
    event_id: String,
    subscription_id: String,
    failure: Option<WebhookFailure>,
}

impl Work for Callbacks {
    const QUEUE: Queue = Queue("webhooks");
    /// `decide` and `stdio` are other processes, and their decisions should leave as fast.
    const LOOK_EVERY: SignedDuration = SignedDuration::from_millis(50);

    /// `None` if its subscription has ended.
    type Report = Option<Posted>;

    fn concurrency(&self, _origin: &str) -> u32 {
        PER_ORIGIN
    }

    async fn attempt(&self, job: &Job, now: Timestamp) -> Result<Option<Posted>> {
        let database = &self.office.database;
        let waiting = sql(
            "SELECT events.*, subscription_id, principal, url, secret, old_secret, old_secret_until
             FROM webhooks
             JOIN subscriptions ON subscriptions.id = webhooks.subscription_id
             JOIN events ON events.position = webhooks.position
             WHERE webhooks.id = $1 AND expires_at > $2",
        )
        .keyed()
        .bind(&job.subject)
        .bind(now)
        .optional(database, |row| Waiting::read(row, now))
        .await?;
        let Some(Waiting { subscription_id, subscriber, url, secrets, position, mut event }) =
            waiting
        else {
            return Ok(None);
        };

        // The cursor may not pass an earlier event that is still being retried.
        let earlier =
            oldest_waiting(database, &subscription_id).await?.filter(|&oldest| oldest < position);
        event.cursor = Some(earlier.map_or(position, |oldest| oldest - 1).to_string());
        let webhook = Webhook {
            url: &url,
            subscription_id: &subscription_id,
            message_id: &job.subject,
            secrets: &secrets,
            body: json!(event).to_string().into(),
        };
        let failure = webhook.post(self.client_for(subscriber, &url), now).await.err();
        Ok(Some(Posted { event_id: event.event_id, subscription_id, failure }))
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        posted: &Option<Posted>,
        now: Timestamp,
    ) -> Result<Next> {
        if let Some(Posted { event_id: event, subscription_id: subscription, failure }) = posted {
            let count = |outcome| self.office.webhook_attempts.with_label_values(&[outcome]).inc();
            match (failure, self.office.settings.webhooks.retry.retry_at(job.failures, now)) {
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
        sql("DELETE FROM webhooks WHERE id = $1").bind(&job.subject).run(transaction).await?;
        Ok(Next::Done)
    }
}
