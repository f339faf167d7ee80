//! The time from an event to its message, when the program has little to do.

use std::time::Duration;

use anyhow::Result;

use super::{Results, without_receipts};
use crate::{
    load,
    programs::{Entrant, Program, Runner},
    report::{Bound, Report, percentile, spread, table},
    sinks::LOST_AFTER,
    stage::Stage,
};

const PER_SECOND: u32 = 50;
/// These open the connections, and are not counted.
const WARM_UP: usize = 5;

struct Run {
    p50_ms: f64,
    p99_ms: f64,
    lost: usize,
}

pub async fn run(stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let run_once = async |entrant| run_once(stage, entrant).await;
    let results =
        Results::of_rounds(stage.sizes.runs, without_receipts(entrants), run_once).await?;
    let method = format!(
        "{} events at {PER_SECOND} a second, each from sending its request to its arrival.",
        stage.sizes.steady
    );
    let rows = results.rows(|runs| {
        [
            spread(runs, |it| it.p50_ms),
            spread(runs, |it| it.p99_ms),
            spread(runs, |it| it.lost as f64),
        ]
    });
    table("Steady", &method, &["channel", "program", "p50 ms", "p99 ms", "lost"], rows);
    report.note_loss("the steady trial", results.lasthop_total(|it| it.lost));
    for channel in stage.options.channels() {
        let lasthop = Entrant { program: Program::Lasthop, channel };
        if let Some((ours, best)) = results.against_best(lasthop, |it| it.p99_ms, f64::min) {
            let what = format!("{channel}: p99 less the best peer's, in ms");
            report.goal(what, ours - best, Bound::AtMost(2.0));
        }
    }
    Ok(())
}

async fn run_once(stage: &Stage, entrant: Entrant) -> Result<Run> {
    let runner = Runner::start(stage, entrant).await?;
    let events = runner.prepare(WARM_UP + stage.sizes.steady).await?;
    runner.process.usage().settle().await?;
    let every = Duration::from_secs(1) / PER_SECOND;
    let taken = load::pace(runner.process.address, &events, every).await?;
    let arrived = runner.sink.wait_for(&taken, LOST_AFTER).await;
    let latencies = runner.sink.latencies(&taken[WARM_UP..]);
    let [p50_ms, p99_ms] = [50, 99].map(|percent| percentile(&latencies, percent));
    Ok(Run { p50_ms, p99_ms, lost: events.len() - arrived })
}
