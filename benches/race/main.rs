//! Races the real `lasthop` against the notifiers that people would use instead, and prints
//! Markdown tables. It plays the source and the sinks on one thread, over loopback, and reads
//! /proc, so it needs Linux. `cargo bench --bench race -- --help` lists the trials.

mod http;
mod load;
mod options;
mod process;
mod programs;
mod report;
mod rows;
mod sample;
mod server;
mod sinks;
mod source;
mod stage;
mod trials;
mod usage;

use std::time::Instant;

use anyhow::{Result, bail};
use clap::Parser;
use options::{Options, Trial};
use report::Report;
use stage::Stage;
use tokio::{
    signal::unix::{SignalKind, signal},
    task::LocalSet,
};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let stage = Stage::set(Options::parse())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let tasks = LocalSet::new();
    // Dropping the race ends every process that it has started.
    tokio::select! {
        outcome = tasks.run_until(race(&stage)) => outcome,
        _ = interrupt.recv() => bail!("interrupted"),
        _ = terminate.recv() => bail!("terminated"),
    }
}

async fn race(stage: &Stage) -> Result<()> {
    let entrants = programs::introduce(stage)?;
    let report = Report::default();
    for trial in stage.options.trials() {
        let began = Instant::now();
        match trial {
            Trial::Burst => trials::burst::run(stage, &entrants, &report).await?,
            Trial::Steady => trials::steady::run(stage, &entrants, &report).await?,
            Trial::Slow => trials::slow::run(stage, &report).await?,
            Trial::Crash => trials::crash::run(stage, &entrants, &report).await?,
            Trial::Outage => trials::outage::run(stage, &entrants, &report).await?,
            Trial::Growth => trials::growth::run(stage, &report).await?,
            Trial::Office => trials::office::run(stage, &report).await?,
            Trial::Postgres => trials::postgres::run(stage, &report).await?,
        }
        eprintln!("{trial:?} took {:.0?}", began.elapsed());
    }
    report.conclude()
}
