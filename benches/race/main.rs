//! Races the real `lasthop` against the notifiers that people would use instead, and prints
//! Markdown tables. It plays the source and the sinks on one thread, over loopback, and reads
//! /proc, so it needs Linux. `cargo bench --bench race -- --help` lists the trials.

mod distance;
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
mod throttle;
mod trials;
mod usage;

use std::time::Instant;

use anyhow::{Result, bail};
use clap::Parser;
use futures_util::future::try_join_all;
use options::{Options, Trial};
use programs::Entrant;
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
    let (entrants, report) = (programs::introduce(stage)?, Report::default());
    let trials = stage.options.trials().into_iter().map(|it| run(it, stage, &entrants, &report));
    if stage.options.smoke {
        // Tiny trials mostly wait, and their figures mean nothing.
        try_join_all(trials).await?;
    } else {
        for trial in trials {
            trial.await?;
        }
    }
    report.conclude()
}

async fn run(trial: Trial, stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let began = Instant::now();
    match trial {
        Trial::Burst => trials::burst::run(stage, entrants, report).await?,
        Trial::Steady => trials::steady::run(stage, entrants, report).await?,
        Trial::Slow => trials::slow::run(stage, report).await?,
        Trial::Crash => trials::crash::run(stage, entrants, report).await?,
        Trial::Outage => trials::outage::run(stage, entrants, report).await?,
        Trial::Growth => trials::growth::run(stage, report).await?,
        Trial::Office => trials::office::run(stage, report).await?,
        Trial::Polled => trials::polled::run(stage, report).await?,
        Trial::Postgres => trials::postgres::run(stage, entrants, report).await?,
        Trial::FanOut => trials::fan_out::run(stage, report).await?,
    }
    eprintln!("{trial:?} took {:.0?}", began.elapsed());
    Ok(())
}
