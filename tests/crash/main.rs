//! The crash trial. Decisions go through the real binaries while those are killed at random and the
//! relay and the push service fail. It passes only if every citizen gets both messages, and every
//! repeat is recognisably the same message.

mod callers;
mod push_service;
mod rig;
#[allow(dead_code, unused_imports, reason = "the end-to-end tests use the rest")]
#[path = "../e2e/support/mod.rs"]
mod support;

use std::{
    collections::{HashMap, HashSet},
    process::ExitCode,
    time::{Duration, Instant},
};

use callers::Callers;
use clap::Parser;
use futures_util::{StreamExt, stream};
use rig::Rig;
use tokio::{sync::watch, time::sleep};

const PROCESS_LOGS: &str = lasthop_serve::process::USUAL_LOGS;
const CALLERS: usize = 16;
/// With no news for this long, what has not arrived counts as lost.
const LOST_AFTER: Duration = Duration::from_secs(120);

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 10_000)]
    decisions: usize,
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
    let (mut rig, started) = (Rig::start(options.postgres).await, Instant::now());
    let note = |what: &str| println!("{:>4} s  {what}", started.elapsed().as_secs());

    let callers = Callers::with_applications(&rig, options.decisions).await;
    // Half of the citizens watch beforehand, and half in a race with the decision.
    let early = stream::iter((0..options.decisions).step_by(2));
    early.for_each_concurrent(CALLERS, |citizen| callers.sign_up(citizen)).await;
    note(&format!("{} applications are under review", options.decisions));

    let rounds = options.kills.max(1);
    for round in 0..rounds {
        let citizens = options.decisions * round / rounds..options.decisions * (round + 1) / rounds;
        let (decided, moment) = (watch::Sender::new(0), fastrand::usize(0..=citizens.len()));
        let deciding = stream::iter(citizens).for_each_concurrent(CALLERS, async |citizen| {
            if citizen % 2 == 1 {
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

    until_all_have_arrived(&rig, options.decisions).await;
    note("nothing more is awaited");
    // A send whose record was lost comes again when its lease runs out.
    sleep(lasthop_db::LEASE.unsigned_abs() + Duration::from_secs(2)).await;

    let is_its_own = |mail: &support::Mail| mail.subject.contains(callers.reference_for(&mail.to));
    assert!(!rig.watcher.relay.taken(is_its_own).contains(&false), "a mail went astray");
    let verdicts = rig.arrivals().map(|(kind, arrivals)| judge(kind, &arrivals, &options));
    if verdicts == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn until_all_have_arrived(rig: &Rig, citizens: usize) {
    let (mut before, mut last_news) = (0, Instant::now());
    while before < 2 * citizens && last_news.elapsed() < LOST_AFTER {
        sleep(Duration::from_millis(500)).await;
        let reached = rig.arrivals().iter().map(|(_, arrivals)| by_contact(arrivals).len()).sum();
        if reached > before {
            (before, last_news) = (reached, Instant::now());
        }
    }
}

fn by_contact(arrivals: &[(String, String)]) -> HashMap<&str, HashSet<&str>> {
    let mut ids: HashMap<_, HashSet<_>> = HashMap::new();
    for (contact, id) in arrivals {
        ids.entry(contact.as_str()).or_default().insert(id.as_str());
    }
    ids
}

fn judge(kind: &str, arrivals: &[(String, String)], options: &Options) -> bool {
    let ids = by_contact(arrivals);
    let (lost, repeats) = (options.decisions - ids.len(), arrivals.len() - ids.len());
    let unlike = ids.values().filter(|ids| ids.len() > 1).count();
    println!(
        "{kind}: {} reached, {lost} lost, {repeats} repeats, {unlike} with another id",
        ids.len()
    );
    lost == 0 && unlike == 0 && (options.kills > 0 || repeats == 0)
}
