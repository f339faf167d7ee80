//! The crash trial. Decisions go through the real binaries while those are killed at random and the
//! relay and the other services fail. It passes only if every citizen is told on each of their channels,
//! and every repeat is recognisably the same message.

mod applying;
mod arrivals;
mod callers;
#[path = "../copies.rs"]
mod copies;
mod crowd;
mod relay;
mod rig;
mod services;
#[allow(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
#[path = "../e2e/support/mod.rs"]
mod support;

use std::{
    num::NonZeroUsize,
    process::ExitCode,
    time::{Duration, Instant},
};

use arrivals::{Arrivals, Channel, Totals};
use callers::Callers;
use clap::Parser;
use futures_util::{StreamExt, stream};
use rig::Rig;
use tokio::{sync::watch, time::sleep};

const PROCESS_LOGS: &str = lasthop_serve::process::USUAL_LOGS;
/// Enough for the services to share commits and to work in batches.
const CALLERS: usize = 64;
/// With no news for this long, what has not arrived counts as lost.
const LOST_AFTER: Duration = Duration::from_secs(120);

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 10_000)]
    decisions: usize,
    /// One citizen in this many signs up through the API. The others' rows are copied
    #[arg(long, default_value = "1")]
    signs_up_one_in: NonZeroUsize,
    /// With 0 there are no faults of any kind, and a single repeat fails the trial
    #[arg(long, default_value_t = 50)]
    kills: usize,
    /// Two nodes of each service on a scratch PostgreSQL, which crashes once
    #[arg(long)]
    postgres: bool,
    /// Chooses the victims and the moments
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let options = Options::parse();
    fastrand::seed(options.seed);
    support::service::use_other_binaries();
    let (mut rig, started) = (Rig::start(options.postgres).await, Instant::now());
    let note = |what: &str| println!("{:>4} s  {what}", started.elapsed().as_secs());

    let applications = applying::under_review(&rig.office, options.decisions).await;
    note(&format!("{} applications are under review", options.decisions));
    let callers = Callers::new(&rig, applications).await;
    let one_in = options.signs_up_one_in.get();
    let copied = Vec::from_iter((0..options.decisions).filter(|citizen| citizen % one_in != 0));
    callers.sign_up(0).await;
    crowd::sign_up(&rig.office, &rig.watcher, &callers.applications, &copied).await;
    // Half of the others watch beforehand, and half in a race with the decision.
    let early = stream::iter((0..options.decisions).step_by(2 * one_in).skip(1));
    early.for_each_concurrent(CALLERS, |citizen| callers.sign_up(citizen)).await;
    note("all are watched, but for those that race");

    let rounds = options.kills.max(1);
    for round in 0..rounds {
        let citizens = options.decisions * round / rounds..options.decisions * (round + 1) / rounds;
        let (decided, moment) = (watch::Sender::new(0), fastrand::usize(0..=citizens.len()));
        let deciding = stream::iter(citizens).for_each_concurrent(CALLERS, async |citizen| {
            if citizen % (2 * one_in) == one_in {
                callers.sign_up(citizen).await;
            }
            callers.decide(citizen).await;
            decided.send_modify(|count| *count += 1);
        });
        let faults = async {
            drop(decided.subscribe().wait_for(|count| *count >= moment).await);
            if options.kills > 0 {
                note(&rig.strike(round, round == rounds / 2).await);
            }
        };
        tokio::join!(deciding, faults);
    }
    rig.mend().await;
    note("every decision is acknowledged, and the faults are over");

    let some = options.decisions - copied.len() - 1;
    let owed = Channel::OF_EVERYONE.map(|it| (it, options.decisions)).into_iter();
    let owed = Vec::from_iter(owed.chain(Channel::OF_SOME.map(|it| (it, some))));
    until_all_have_arrived(&rig, owed.iter().map(|it| it.1).sum()).await;
    note("nothing more is awaited");
    // A send whose record was lost comes again when its lease runs out.
    sleep(lasthop_db::LEASE.unsigned_abs() + Duration::from_secs(2)).await;

    rig.services.read_what_commands_wrote();
    let arrivals = rig.arrivals.lock().unwrap();
    let is_its_own = |(citizen, subject): (_, &str)| subject.contains(callers.reference(citizen));
    assert!(arrivals.subjects().all(is_its_own), "a message went astray");
    let verdicts = Vec::from_iter(owed.into_iter().map(|it| judge(it, &arrivals, &options)));
    let (fault, repeats) = arrivals.worst_fault().unwrap_or(("none did", 0));
    println!("the most messages that one crash repeated: {repeats} ({fault})");
    if let Some(deadlocks) = rig.deadlocks() {
        println!("deadlocks: {deadlocks}");
    }
    if verdicts.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

async fn until_all_have_arrived(rig: &Rig, messages: usize) {
    let (mut before, mut last_news) = (0, Instant::now());
    while before < messages && last_news.elapsed() < LOST_AFTER {
        sleep(Duration::from_millis(100)).await;
        rig.services.read_what_commands_wrote();
        let reached = rig.arrivals.lock().unwrap().count();
        if reached > before {
            (before, last_news) = (reached, Instant::now());
        }
    }
}

fn judge((channel, owed): (Channel, usize), arrivals: &Arrivals, options: &Options) -> bool {
    let Totals { reached, repeats, with_another_id } = arrivals.totals(channel);
    let lost = owed - reached;
    println!(
        "{channel:?}: {reached} reached, {lost} lost, {repeats} repeats, {with_another_id} with another id"
    );
    lost == 0 && with_another_id == 0 && (options.kills > 0 || repeats == 0)
}
