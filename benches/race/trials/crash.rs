//! What a program has acknowledged, and loses to kill -9.

use std::cell::Cell;

use anyhow::{Result, ensure};
use futures_util::future::join_all;
use rustix::process::Signal;

use super::{Results, without_receipts};
use crate::{
    http::Message,
    load::{Load, Taken},
    programs::{Entrant, Runner},
    report::{Report, count, spread, table},
    sinks::LOST_AFTER,
    stage::Stage,
};

struct Run {
    runner: Runner,
    taken: Vec<Taken>,
}

impl Run {
    fn lost(&self) -> usize {
        self.taken.len() - self.runner.sink.latencies(&self.taken).len()
    }
}

pub async fn run(stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let crash = async |entrant| crash(stage, entrant).await;
    let results = Results::of_rounds(stage.sizes.runs, without_receipts(entrants), crash).await?;
    // They crash one at a time, and are waited for together.
    let runs = results.0.iter().flat_map(|(_, runs)| runs);
    join_all(runs.map(|run| run.runner.sink.wait_for(&run.taken, LOST_AFTER))).await;

    let method = format!(
        "A burst of {} events, with kill -9 when half are acknowledged, and a restart. No event is \
         sent again or can be polled. The rest is lost when nothing has come for {LOST_AFTER:?}.",
        count(stage.sizes.crash)
    );
    let rows = results.rows(|runs| {
        [
            spread(runs, |it| it.taken.len() as f64),
            spread(runs, |it| it.lost() as f64),
            spread(runs, |it| it.runner.sink.repeats() as f64),
        ]
    });
    let columns = ["channel", "program", "acknowledged", "lost of those", "repeated"];
    table("Crash", &method, &columns, rows);
    report.note_loss("a crash", results.lasthop_total(Run::lost));
    Ok(())
}

async fn crash(stage: &Stage, entrant: Entrant) -> Result<Run> {
    let mut runner = Runner::start(stage, entrant).await?;
    let events = runner.prepare(stage.sizes.crash).await?;
    let (acknowledged, half) = (Cell::new(0), events.len() / 2);
    let kill_halfway = |answer: &Message| {
        if answer.is_success() && acknowledged.replace(acknowledged.get() + 1) == half {
            runner.process.signal(Signal::KILL);
        }
        answer.is_success()
    };
    let load = Load::connect(&[runner.process.address]).await?;
    let taken = load.burst_judged_by(&events, kill_halfway).await;
    ensure!(taken.len() > half, "{} has acknowledged only {}", entrant.program, taken.len());
    runner.process.resume().await?;
    Ok(Run { runner, taken })
}
