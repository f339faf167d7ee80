//! Many events at once: the rate, and what it costs.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::sleep;

use super::{Results, measuring::Burst};
use crate::{
    load::{CONNECTIONS, Load},
    programs::{Entrant, Program, Runner},
    report::{Bound, Report, count, spread, table},
    sinks::{Channel, LOST_AFTER},
    stage::Stage,
};

/// Without its WAL cache it is so slow that it would take most of the trial's time.
const FEWER_FOR_NTFY: usize = 5;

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
         includes its watches. ntfy without its WAL cache gets 1/{FEWER_FOR_NTFY} of the events. \
         Every peer sends in plain text.",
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
    report.fastest_mail_peer.set(results.best_peer(Channel::Mail, |it| it.burst.rate, f64::max));
    for &entrant in entrants {
        judge(&results, entrant, report);
    }
    Ok(())
}

/// Mails a second. If the burst has not run, the peers run it now.
pub async fn fastest_mail_peer(
    stage: &Stage,
    entrants: &[Entrant],
    report: &Report,
) -> Result<Option<f64>> {
    if report.fastest_mail_peer.get().is_none() {
        let is_chosen = |it: &Entrant| it.channel == Channel::Mail && it.program.is_peer();
        run(stage, &Vec::from_iter(entrants.iter().copied().filter(is_chosen)), report).await?;
    }
    Ok(report.fastest_mail_peer.get())
}

async fn run_once(stage: &Stage, entrant: Entrant) -> Result<Run> {
    let runner = Runner::start(stage, entrant).await?;
    runner.process.usage().settle().await?;
    let idle_mib = runner.process.usage().resident_mib()?;
    let fewer = if entrant.program == Program::Ntfy { FEWER_FOR_NTFY } else { 1 };
    let size = stage.sizes.burst.div_ceil(fewer);
    let events = runner.prepare(size + size.div_ceil(10)).await?;
    let (counted, warming) = events.split_at(size);
    let taken = Load::connect(&[runner.process.address]).await?.burst(warming).await;
    runner.sink.wait_for(&taken, LOST_AFTER).await;
    let what = format!("{} by {}", entrant.program, entrant.channel);
    let burst = Burst::measure(&what, (&[&runner.process], &[]), &runner.sink, counted).await?;

    let owed = if entrant.program.posts_receipts() { events.len() } else { 0 };
    let gives_up_at = Instant::now() + LOST_AFTER;
    while runner.receipts() < owed && Instant::now() < gives_up_at {
        sleep(Duration::from_millis(10)).await;
    }
    let receipts = runner.receipts();
    ensure!(receipts == owed, "{what} has posted {receipts} receipts, and not {owed}");
    Ok(Run { idle_mib, burst })
}

fn judge(results: &Results<Run>, ours: Entrant, report: &Report) {
    let (name, rate, cpu) = match (ours.program, ours.channel) {
        (Program::Lasthop, Channel::Mail) => {
            ("mail", Bound::AtLeast(3.0), Bound::AtMost(1.0 / 3.0))
        }
        (Program::Lasthop, Channel::Push) => ("push", Bound::AtLeast(5.0), Bound::None),
        (Program::LasthopInTown, _) => {
            ("mail with STARTTLS, DKIM and receipts", Bound::None, Bound::None)
        }
        _ => return,
    };
    let compare = |what: &str, of: fn(&Run) -> f64, better: fn(f64, f64) -> f64, bound: Bound| {
        if let Some((ours, best)) = results.against_best(ours, of, better) {
            report.goal(format!("{name}: {what} ÷ the best peer's"), ours / best, bound);
        }
    };
    compare("deliveries a second", |it| it.burst.rate, f64::max, rate);
    compare("CPU per delivery", |it| it.burst.cpu_ms, f64::min, cpu);
    compare("idle memory", |it| it.idle_mib, f64::min, Bound::AtMost(1.0));
    compare("peak memory", |it| it.burst.peak_mib, f64::min, Bound::AtMost(1.0));
}
