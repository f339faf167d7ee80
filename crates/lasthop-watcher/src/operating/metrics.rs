//! How the watcher is doing, in figures.

use jiff::Timestamp;
use lasthop_channels::Outcome;
use lasthop_db::{Result, Work, sql};
use lasthop_serve::metrics::{Counters, Histograms, Scrape, counters, histograms, seconds_since};
use serde::Serialize;

use super::Channel;
use crate::{outbox::Outbox, receipts::Receipts, subscriptions::Checks, watcher::Watcher};

pub(super) const CHANNELS: [Channel; 2] = [Channel::Email, Channel::Push];
const OUTCOMES: [&str; 5] = ["sent", "retry", "refused", "dead", "misconfigured"];
const SECONDS: [f64; 12] =
    [0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0, 300.0, 3600.0, 21_600.0, 86_400.0];

pub struct Metrics {
    attempts: Counters,
    latency: Histograms,
}

#[derive(Serialize)]
pub struct Backlog {
    channel: String,
    waiting: i64,
    /// On purpose: for quiet hours, or behind a push.
    held: i64,
    /// Of those that wait, the ones whose last attempt met a fault in our own set-up.
    misconfigured: i64,
    oldest_seconds: f64,
}

#[derive(Serialize)]
pub struct SourceHealth {
    source: String,
    healthy: i64,
    failing: i64,
    heard_from_at: Option<Timestamp>,
}

impl Default for Metrics {
    fn default() -> Self {
        let help = "Attempts to send, by what came of them.";
        let attempts = counters("delivery_attempts_total", help, &["channel", "outcome"]);
        let help = "From storing an event to sending it, without waits that are on purpose.";
        let latency = histograms("event_to_send_seconds", help, &["channel"], &SECONDS);
        // Prometheus misses the first rise of a series that did not start at zero.
        for channel in CHANNELS.map(|channel| channel.to_string()) {
            latency.with_label_values(&[&channel]);
            for outcome in OUTCOMES {
                attempts.with_label_values(&[&*channel, outcome]);
            }
        }
        Self { attempts, latency }
    }
}

impl Metrics {
    pub fn count(&self, channel: &str, outcome: &Outcome, due_at: Timestamp, now: Timestamp) {
        let [sent, retry, refused, dead, misconfigured] = OUTCOMES;
        let name = match outcome {
            Outcome::Sent => {
                self.latency
                    .with_label_values(&[channel])
                    .observe(seconds_since(Some(due_at), now));
                sent
            }
            Outcome::Retry { .. } => retry,
            Outcome::Refused(_) => refused,
            Outcome::Dead(_) => dead,
            Outcome::Misconfigured { .. } => misconfigured,
        };
        self.attempts.with_label_values(&[channel, name]).inc();
    }
}

impl Watcher {
    pub async fn backlogs(&self) -> Result<Vec<Backlog>> {
        let (now, mut backlogs) = (self.clock.now(), Vec::new());
        for channel in CHANNELS {
            let backlog = sql("SELECT COUNT(*) AS queued, COUNT(CASE WHEN due_at > $2 THEN 1 END) AS held, MIN(due_at) AS oldest,
                     COUNT(CASE WHEN misconfigured = 1 THEN 1 END) AS misconfigured
                 FROM deliveries JOIN contacts ON id = contact_id WHERE state = 'queued' AND address LIKE $1")
                .bind(channel.address_pattern())
                .bind(now)
                .one(&self.database, |row| {
                    let (queued, held) = (row.get::<i64>("queued")?, row.get("held")?);
                    let oldest_seconds = seconds_since(row.optional("oldest")?, now);
                    let (channel, misconfigured) = (channel.to_string(), row.get("misconfigured")?);
                    Ok(Backlog { channel, waiting: queued - held, held, misconfigured, oldest_seconds })
                });
            backlogs.push(backlog.await?);
        }
        Ok(backlogs)
    }

    pub async fn health_of_sources(&self) -> Result<Vec<SourceHealth>> {
        let mut all = Vec::new();
        for source in self.sources.keys() {
            let health = sql(
                "SELECT COUNT(*) AS known, COUNT(CASE WHEN failures > 0 THEN 1 END) AS failing,
                     MAX(polled_at) AS heard_from_at FROM subscriptions WHERE source = $1",
            )
            .bind(source.as_str())
            .one(&self.database, |row| {
                let (known, failing) = (row.get::<i64>("known")?, row.get("failing")?);
                let heard_from_at = row.optional("heard_from_at")?;
                Ok(SourceHealth {
                    source: source.to_string(),
                    healthy: known - failing,
                    failing,
                    heard_from_at,
                })
            });
            all.push(health.await?);
        }
        Ok(all)
    }

    pub async fn scrape(&self) -> Result<Scrape> {
        let queues = [Outbox::QUEUE.0, Checks::QUEUE.0, Receipts::QUEUE.0];
        let scrape = Scrape::new("lasthop", &queues, &self.database, self.clock.now()).await?;
        scrape.add(&self.metrics.attempts);
        scrape.add(&self.metrics.latency);

        let backlogs = self.backlogs().await?;
        let by_channel = |name, help, figure: fn(&Backlog) -> f64| {
            scrape.gauges(
                name,
                help,
                ["channel"],
                backlogs.iter().map(|it| ([&*it.channel], figure(it))),
            );
        };
        by_channel("deliveries_waiting", "Deliveries that are due and not sent.", |it| {
            it.waiting as f64
        });
        by_channel("deliveries_held", "Deliveries that wait on purpose.", |it| it.held as f64);
        let help = "Deliveries that are held until our own set-up is mended.";
        by_channel("deliveries_misconfigured", help, |it| it.misconfigured as f64);
        let help = "For how long the oldest waiting delivery has been due.";
        by_channel("oldest_waiting_delivery_seconds", help, |it| it.oldest_seconds);

        let sources = self.health_of_sources().await?;
        let by_health =
            sources.iter().flat_map(|SourceHealth { source, healthy, failing, .. }| {
                [
                    ([&**source, "healthy"], *healthy as f64),
                    ([&**source, "failing"], *failing as f64),
                ]
            });
        let help = "Subscriptions, by whether their last check went well.";
        scrape.gauges("subscriptions", help, ["source", "health"], by_health);
        Ok(scrape)
    }
}
