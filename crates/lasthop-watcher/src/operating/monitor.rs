//! How the watcher is doing, in figures.

use std::sync::Arc;

use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_db::{Clock, Database, Result};
use lasthop_serve::metrics::{Scrape, seconds_since};
use serde::Serialize;

use crate::{
    model::source::SourceName,
    store::{
        monitoring::{self, QueuedDeliveries, Subscriptions},
        queues,
    },
    watching::Sources,
    workers::outbox::Metrics,
};

#[derive(Clone)]
pub struct Monitor {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    /// The outbox's.
    pub metrics: Metrics,
}

#[derive(Serialize)]
pub struct Backlog {
    channel: Kind,
    waiting: i64,
    /// On purpose: for quiet hours, or for escalation.
    held: i64,
    /// Of those that wait, the ones whose last attempt met a fault in our own set-up.
    misconfigured: i64,
    oldest_seconds: f64,
}

#[derive(Serialize)]
pub struct SourceHealth {
    source: SourceName,
    healthy: i64,
    failing: i64,
    heard_from_at: Option<Timestamp>,
}

impl Monitor {
    pub async fn backlogs(&self) -> Result<Vec<Backlog>> {
        let (now, mut all) = (self.clock.now(), Vec::new());
        for &channel in Kind::ALL {
            let QueuedDeliveries { queued, held, misconfigured, oldest } =
                monitoring::queued(&self.database, channel, now).await?;
            let (waiting, oldest_seconds) = (queued - held, seconds_since(oldest, now));
            all.push(Backlog { channel, waiting, held, misconfigured, oldest_seconds });
        }
        Ok(all)
    }

    pub async fn health_of_sources(&self) -> Result<Vec<SourceHealth>> {
        let mut all = Vec::new();
        for source in self.sources.iter() {
            let Subscriptions { known, failing, heard_from_at } =
                monitoring::subscriptions(&self.database, &source.name).await?;
            let (source, healthy) = (source.name.clone(), known - failing);
            all.push(SourceHealth { source, healthy, failing, heard_from_at });
        }
        Ok(all)
    }

    pub async fn scrape(&self) -> Result<Scrape> {
        let queues = [queues::DELIVERIES, queues::CHECKS, queues::RECEIPTS, queues::FAN_OUTS];
        let scrape = Scrape::new("lasthop", &queues, &self.database, self.clock.now()).await?;
        self.metrics.add_to(&scrape);

        let backlogs = self.backlogs().await?;
        let by_channel = |name, help, figure: fn(&Backlog) -> f64| {
            scrape.gauges(
                name,
                help,
                ["channel"],
                backlogs.iter().map(|it| ([it.channel.name()], figure(it))),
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
                    ([source.as_str(), "healthy"], *healthy as f64),
                    ([source.as_str(), "failing"], *failing as f64),
                ]
            });
        let help = "Subscriptions, by whether their last check went well.";
        scrape.gauges("subscriptions", help, ["source", "health"], by_health);
        Ok(scrape)
    }
}
