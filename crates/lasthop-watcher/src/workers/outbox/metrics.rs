//! Counts this process's attempts to send.

use jiff::Timestamp;
use lasthop_channels::{Kind, Outcome};
use lasthop_serve::metrics::{Counters, Histograms, Scrape, counters, histograms, seconds_since};

const OUTCOMES: [&str; 5] = ["sent", "retry", "refused", "dead", "misconfigured"];
const SECONDS: [f64; 12] =
    [0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0, 300.0, 3600.0, 21_600.0, 86_400.0];

#[derive(Clone)]
pub struct Metrics {
    attempts: Counters,
    latency: Histograms,
}

impl Default for Metrics {
    fn default() -> Self {
        let help = "Attempts to send, by what came of them.";
        let attempts = counters("delivery_attempts_total", help, &["channel", "outcome"]);
        let help = "From storing an event to sending it, without waits that are on purpose.";
        let latency = histograms("event_to_send_seconds", help, &["channel"], &SECONDS);
        // Prometheus misses the first rise of a series that did not start at zero.
        for channel in Kind::ALL.iter().map(|kind| kind.name()) {
            latency.with_label_values(&[channel]);
            for outcome in OUTCOMES {
                attempts.with_label_values(&[channel, outcome]);
            }
        }
        Self { attempts, latency }
    }
}

impl Metrics {
    pub fn add_to(&self, scrape: &Scrape) {
        scrape.add(&self.attempts);
        scrape.add(&self.latency);
    }

    pub(super) fn count(&self, kind: Kind, outcome: &Outcome, due_at: Timestamp, now: Timestamp) {
        let channel = kind.name();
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
            Outcome::Dead(_) | Outcome::Unsubscribed(_) => dead,
            Outcome::Misconfigured { .. } => misconfigured,
        };
        self.attempts.with_label_values(&[channel, name]).inc();
    }
}
