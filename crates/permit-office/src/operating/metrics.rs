//! How the office is doing, in figures.

use std::sync::Arc;

use lasthop_db::{Clock, Database, Result};
use lasthop_serve::metrics::{Counters, Scrape, seconds_since};

use crate::{
    desk::Queue,
    store::{
        metrics,
        queues::{LAPSES, SETTLING, WEBHOOKS},
        restores,
    },
};

#[derive(Clone)]
pub struct Metrics {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub queue: Queue,
    pub webhook_attempts: Counters,
}

impl Metrics {
    pub async fn scrape(&self) -> Result<Scrape> {
        let (database, now) = (&self.database, self.clock.now());
        let queues = [WEBHOOKS, SETTLING, LAPSES];
        let scrape = Scrape::new("permit_office", &queues, database, now).await?;
        scrape.add(&self.webhook_attempts);

        let workload = self.queue.workload(now).await?;
        scrape.gauge("applications_to_decide", "Those under review.", workload.to_decide as f64);
        scrape.gauge("applications_overdue", "Those past their deadline.", workload.overdue as f64);
        let help = "Decisions that the citizen is not known to have seen.";
        scrape.gauge("decisions_unseen", help, workload.unseen as f64);

        let money = metrics::open_money(database).await?;
        scrape.gauge("refunds_owed", "Refunds that a clerk must send.", money.refunds_owed as f64);
        let help = "The age of the oldest charge whose outcome the provider has not told.";
        let age = seconds_since(money.oldest_unresolved_payment, now);
        scrape.gauge("oldest_unresolved_payment_seconds", help, age);
        let listed = metrics::discrepancies(database).await?;
        scrape.gauge("discrepancies", "Money that does not add up.", listed as f64);
        let is_unsettled = restores::unsettled_since(database).await?.is_some();
        scrape.gauge(
            "restore_unsettled",
            "1 while payments wait after a restore.",
            u8::from(is_unsettled).into(),
        );
        Ok(scrape)
    }
}
