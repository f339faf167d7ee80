//! Many events at once: the rate, and what it costs.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Results;
use crate::{
    load::{CONNECTIONS, Event, Load},
    process::Process,
    programs::{Entrant, Program, Runner},
    report::{Bound, Report, count, figure, milliseconds, percentile, spread, table},
    sinks::{Channel, LOST_AFTER, Sink},
    stage::Stage,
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

    fn harness_percent(&self) -> f64 {
        100.0 * self.harness_cpu_ms / (self.harness_cpu_ms + self.cpu_ms)
    }
}

struct Run {
    idle_mib: f64,
    burst: Burst,
}

pub async fn run(stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let run_once = async |entrant| run_once(stage, entrant).await;
    let results = Results::of_rounds(stage.sizes.runs, entrants.iter().copied(), run_once).await?;
    let method = format!(
        "{} events over {CONNECTIONS} connections, from the first request to the last arrival, \
         after a tenth as many to warm up. Idle memory is that after the start, and lasthop's peak \
         includes its watches.",
        count(stage.sizes.burst)
    );
    let columns = [
        "channel",
        "program",
        "deliveries/s",
        "CPU ms each",
        "MiB idle",
        "MiB at peak",
        "harness: CPU ms each",
        "harness: % of CPU used",
        "lost",
        "repeated",
    ];
    let rows = results.rows(|runs| {
        [
            spread(runs, |it| it.burst.rate),
            spread(runs, |it| it.burst.cpu_ms),
            spread(runs, |it| it.idle_mib),
            spread(runs, |it| it.burst.peak_mib),
            spread(runs, |it| it.burst.harness_cpu_ms),
            spread(runs, |it| it.burst.harness_percent().round()),
            spread(runs, |it| it.burst.lost as f64),
            spread(runs, |it| it.burst.repeated as f64),
        ]
    });
    table("Burst", &method, &columns, rows);
    report.note_loss("a burst", results.lasthop_total(|it| it.burst.lost));
    for channel in stage.options.channels() {
        judge(&results, channel, report);
    }
    Ok(())
}

async fn run_once(stage: &Stage, entrant: Entrant) -> Result<Run> {
    let runner = Runner::start(stage, entrant).await?;
    runner.process.usage().settle().await?;
    let idle_mib = runner.process.usage().resident_mib()?;
    let events = runner.prepare(stage.sizes.burst + stage.sizes.burst.div_ceil(10)).await?;
    let (counted, warming) = events.split_at(stage.sizes.burst);
    let taken = Load::connect(&[runner.process.address]).await?.burst(warming).await;
    runner.sink.wait_for(&taken, LOST_AFTER).await;
    let what = format!("{} by {}", entrant.program, entrant.channel);
    let burst = Burst::measure(&what, (&[&runner.process], &[]), &runner.sink, counted).await?;
    let owed = if entrant.program == Program::LasthopWithReceipts { events.len() } else { 0 };
    let receipts = runner.receipts();
    ensure!(receipts == owed, "{what} has posted {receipts} receipts, and not {owed}");
    Ok(Run { idle_mib, burst })
}

fn judge(results: &Results<Run>, channel: Channel, report: &Report) {
    let compare = |what: &str, of: fn(&Run) -> f64, bound: Bound| {
        let better = if matches!(bound, Bound::AtLeast(_)) { f64::max } else { f64::min };
        if let Some((ours, best)) = results.against_best(channel, of, better) {
            report.goal(format!("{channel}: {what} ÷ the best peer's"), ours / best, bound);
        }
    };
    let times_as_fast = if channel == Channel::Mail { 3.0 } else { 4.0 };
    compare("deliveries a second", |it| it.burst.rate, Bound::AtLeast(times_as_fast));
    compare("CPU per delivery", |it| it.burst.cpu_ms, Bound::AtMost(1.0 / 3.0));
    compare("idle memory", |it| it.idle_mib, Bound::AtMost(0.5));
    compare("peak memory", |it| it.burst.peak_mib, Bound::AtMost(0.5));
}
