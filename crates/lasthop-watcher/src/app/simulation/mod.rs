//! Seeded runs of the real outbox and subscriptions, on a stopped clock, in a world that goes wrong.
//!
//! `SIMULATION_RUNS` sets the number of runs, and `SIMULATION_FIRST` the first seed. If
//! `LASTHOP_TEST_POSTGRES` holds a server's URL, several nodes work at once there.

mod node;
mod run;
mod verdict;
mod world;

use std::{
    sync::atomic::{AtomicU64, Ordering},
    thread,
};

use run::Run;

const MOVES_PER_RUN: usize = 50;

#[test]
fn whatever_happens_every_notice_arrives_and_a_repeat_is_the_same_message() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let first = setting("SIMULATION_FIRST", 0);
    let postgres = std::env::var("LASTHOP_TEST_POSTGRES").ok();
    let runs = setting("SIMULATION_RUNS", if postgres.is_some() { 4 } else { 40 });
    let (next, end) = (AtomicU64::new(first), first + runs);
    let (arrivals, repeats) = (AtomicU64::new(0), AtomicU64::new(0));

    let simulate = || {
        while let seed = next.fetch_add(1, Ordering::Relaxed)
            && seed < end
        {
            // The product's own jitter draws on this thread's generator too.
            fastrand::seed(seed);
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let tally = runtime.unwrap().block_on(async {
                let mut run = Run::start(seed, postgres.as_deref()).await;
                for _ in 0..MOVES_PER_RUN {
                    run.make_a_move().await;
                }
                run.recover().await;
                verdict::judge(&run).await
            });
            arrivals.fetch_add(tally.arrivals, Ordering::Relaxed);
            repeats.fetch_add(tally.repeats, Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(simulate);
        }
    });

    println!("{} runs: {arrivals:?} messages arrived, {repeats:?} of them repeats", end - first);
}
