//! One burst of events, and what it costs.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::{
    load::{Event, Load},
    process::Process,
    report::{figure, milliseconds, percentile},
    sinks::{LOST_AFTER, Sink},
    usage::Usage,
};

pub struct Burst {
    /// Deliveries a second, from the first request to the last arrival.
    pub rate: f64,
    /// For each delivery, with the work that trails the last arrival.
    pub cpu_ms: f64,
    pub harness_cpu_ms: f64,
    pub peak_mib: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub lost: usize,
    pub repeated: usize,
}

impl Burst {
    /// The `receivers` take the requests. The CPU and memory of those `behind` them count too.
    pub async fn measure(
        what: &str,
        (receivers, behind): (&[&Process], &[&Process]),
        sink: &Sink,
        events: &[Event],
    ) -> Result<Self> {
        let measured = Vec::from_iter(receivers.iter().chain(behind).map(|it| it.usage()));
        let cpu = || measured.iter().map(|it| it.cpu()).sum::<Result<Duration>>();
        for usage in &measured {
            usage.settle().await?;
            usage.forget_peak()?;
        }
        sink.forget();
        let load = Load::connect(&Vec::from_iter(receivers.iter().map(|it| it.address))).await?;
        let pids = Vec::from_iter(measured.iter().map(|it| it.pid.to_string()));
        eprintln!("a burst starts: {what}, pid {}", pids.join(","));

        let (cpu_before, harness_before) = (cpu()?, Usage::of_harness().cpu()?);
        let began = Instant::now();
        let taken = load.burst(events).await;
        ensure!(!taken.is_empty(), "{what} has refused every event");
        sink.wait_for(&taken, LOST_AFTER).await;
        for usage in &measured {
            usage.settle().await?;
        }
        let (arrived, latencies) = (sink.arrived() as f64, sink.latencies(&taken));
        let burst = Self {
            cpu_ms: milliseconds(cpu()? - cpu_before) / arrived,
            harness_cpu_ms: milliseconds(Usage::of_harness().cpu()? - harness_before) / arrived,
            rate: arrived / (sink.last_arrival()? - began).as_secs_f64(),
            peak_mib: measured.iter().map(|it| it.peak_mib()).sum::<Result<f64>>()?,
            p50_ms: percentile(&latencies, 50),
            p99_ms: percentile(&latencies, 99),
            lost: events.len() - latencies.len(),
            repeated: sink.repeats(),
        };
        eprintln!("  {} a second, {} ms of CPU each", figure(burst.rate), figure(burst.cpu_ms));
        Ok(burst)
    }

    pub fn harness_percent(&self) -> f64 {
        100.0 * self.harness_cpu_ms / (self.harness_cpu_ms + self.cpu_ms)
    }
}
