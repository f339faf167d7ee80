//! How the office is doing, in figures.

use lasthop_db::{Result, Work, sql};
use lasthop_serve::metrics::{Counters, Scrape, counters, seconds_since};

use crate::{Office, events::Callbacks, lapses::Lapses, payments::Settling, restores};

pub fn webhook_attempts() -> Counters {
    let attempts =
        counters("webhook_attempts_total", "Webhooks, by what came of them.", &["outcome"]);
    // Prometheus misses the first rise of a series that did not start at zero.
    for outcome in ["sent", "retry", "given_up"] {
        attempts.with_label_values(&[outcome]);
    }
    attempts
}

impl Office {
    pub(crate) async fn scrape(&self) -> Result<Scrape> {
        let (database, now) = (&self.database, self.clock.now());
        let queues = [Callbacks::QUEUE.0, Settling::QUEUE.0, Lapses::QUEUE.0];
        let scrape = Scrape::new("permit_office", &queues, database, now).await?;
        scrape.add(&self.webhook_attempts);

        let workload = self.queue.workload(database, now).await?;
        scrape.gauge("applications_to_decide", "Those under review.", workload.to_decide as f64);
        scrape.gauge("applications_overdue", "Those past their deadline.", workload.overdue as f64);
        let help = "Decisions that the citizen is not known to have seen.";
        scrape.gauge("decisions_unseen", help, workload.unseen as f64);

        let (owed, oldest): (i64, _) = sql("SELECT (SELECT COUNT(*) FROM refunds WHERE state = 'owed') AS owed,
                 (SELECT MIN(created_at) FROM payments WHERE state = 'unresolved' AND method <> 'checkout') AS oldest")
            .one(database, |row| Ok((row.get("owed")?, row.optional("oldest")?)))
            .await?;
        scrape.gauge("refunds_owed", "Refunds that a clerk must send.", owed as f64);
        let help = "The age of the oldest charge whose outcome the provider has not told.";
        scrape.gauge("oldest_unresolved_payment_seconds", help, seconds_since(oldest, now));
        let listed = sql("SELECT COUNT(*) AS listed FROM discrepancies");
        let listed: i64 = listed.one(database, |row| row.get("listed")).await?;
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
