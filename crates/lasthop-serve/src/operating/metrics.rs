//! `/metrics`, in Prometheus's text format. Counters are each node's own. Gauges are read from the
//! database at each scrape, so all nodes give the same.

use axum::{
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use jiff::Timestamp;
use lasthop_db::{Database, Queue, Result};
use prometheus::{
    GaugeVec, HistogramOpts, Opts, Registry, TEXT_FORMAT, TextEncoder, core::Collector,
};
pub use prometheus::{HistogramVec as Histograms, IntCounterVec as Counters};

const WELL_FORMED: &str = "names are written in the code, and each is used once";

pub fn counters(name: &str, help: &str, labels: &[&str]) -> Counters {
    Counters::new(Opts::new(name, help), labels).expect(WELL_FORMED)
}

pub fn histograms(name: &str, help: &str, labels: &[&str], buckets: &[f64]) -> Histograms {
    Histograms::new(HistogramOpts::new(name, help).buckets(buckets.into()), labels)
        .expect(WELL_FORMED)
}

pub fn seconds_since(time: Option<Timestamp>, now: Timestamp) -> f64 {
    time.map_or(0.0, |time| now.duration_since(time).as_secs_f64().max(0.0))
}

pub struct Scrape(Registry);

impl Scrape {
    /// With what both services have: their version, and the jobs of each of `queues`.
    pub async fn new(
        prefix: &str,
        queues: &[Queue],
        database: &Database,
        now: Timestamp,
    ) -> Result<Self> {
        let scrape = Self(Registry::new_custom(Some(prefix.into()), None).expect(WELL_FORMED));
        let version = [([env!("CARGO_PKG_VERSION")], 1.0)];
        scrape.gauges("build_info", "The version that is running.", ["version"], version);

        let (mut due, mut lateness) = (Vec::new(), Vec::new());
        for &queue in queues {
            let backlog = queue.backlog(database, now).await?;
            due.push(([queue.0], backlog.jobs as f64));
            lateness.push(([queue.0], seconds_since(backlog.oldest, now)));
        }
        scrape.gauges("jobs_due", "Background jobs that are due and not begun.", ["queue"], due);
        let help = "For how long the oldest of them has been due.";
        scrape.gauges("oldest_due_job_seconds", help, ["queue"], lateness);

        let help = "Background jobs that erred or panicked, and were put off.";
        let faults = counters("job_faults_total", help, &["queue"]);
        for (queue, count) in queues.iter().map(|queue| (queue.0, 0)).chain(database.job_faults()) {
            faults.with_label_values(&[queue]).inc_by(count);
        }
        scrape.add(&faults);
        Ok(scrape)
    }

    pub fn add(&self, metric: &(impl Collector + Clone + 'static)) {
        self.0.register(Box::new(metric.clone())).expect(WELL_FORMED);
    }

    pub fn gauge(&self, name: &str, help: &str, value: f64) {
        self.gauges(name, help, [], [([], value)]);
    }

    pub fn gauges<'a, const N: usize>(
        &self,
        name: &str,
        help: &str,
        labels: [&str; N],
        samples: impl IntoIterator<Item = ([&'a str; N], f64)>,
    ) {
        let gauges = GaugeVec::new(Opts::new(name, help), &labels).expect(WELL_FORMED);
        samples
            .into_iter()
            .for_each(|(labels, value)| gauges.with_label_values(&labels).set(value));
        self.add(&gauges);
    }
}

impl IntoResponse for Scrape {
    fn into_response(self) -> Response {
        let text = TextEncoder::new().encode_to_string(&self.0.gather()).expect(WELL_FORMED);
        ([(CONTENT_TYPE, TEXT_FORMAT)], text).into_response()
    }
}
