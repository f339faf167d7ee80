//! The command line, and the size of each trial.

use std::{num::NonZeroUsize, time::Duration};

use clap::{Parser, ValueEnum};

use crate::{programs::Program, sinks::Channel};

/// Races lasthop against its peers
///
/// LASTHOP_BINARIES may name a folder with the `lasthop` and `permit-office` to measure, which are
/// otherwise built. LASTHOP_RELEASED may name a folder with those of a release, to compare with in
/// `office` and `polled`. LASTHOP_PEERS names the folder that the peers are installed in, by default
/// target/peers. Data goes to TMPDIR, by default /var/tmp, which must be on a disk.
#[derive(Parser)]
#[command(name = "race")]
pub struct Options {
    /// [default: all]
    trials: Vec<Trial>,
    /// The programs to race, with commas between [default: all that are installed]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Program>,
    /// [default: both]
    #[arg(long)]
    channel: Option<Channel>,
    /// [default: 3]
    #[arg(long)]
    runs: Option<NonZeroUsize>,
    /// How many events make a burst [default: 10000]
    #[arg(long)]
    events: Option<NonZeroUsize>,
    /// The larger number of watches in `growth`. The smaller one, the backlog, the office's
    /// applications and the watches in `fan-out` are a tenth of it [default: 1000000]
    #[arg(long)]
    watches: Option<NonZeroUsize>,
    /// Only checks that it runs and that lasthop loses nothing: tiny sizes, all at once, on debug binaries
    #[arg(long)]
    pub smoke: bool,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Trial {
    /// Rate, CPU and memory when many events come at once
    Burst,
    /// Latency at 50 events a second
    Steady,
    /// The rate when the sink takes 50 ms to answer
    Slow,
    /// What kill -9 loses
    Crash,
    /// What arrives after the sink was down
    Outage,
    /// Very many watches, their checks, and a long backlog
    Growth,
    /// The office's check_status, and decisions from the clerk to the mail
    Office,
    /// The CPU for tools that are polled each minute
    Polled,
    /// A burst on PostgreSQL: near, 2 ms away, and on nodes that each have a fifth of a core
    Postgres,
    /// One event for very many watches, on each engine
    FanOut,
}

pub struct Sizes {
    pub runs: usize,
    pub burst: usize,
    pub steady: usize,
    /// How many messages each connection carries to a slow sink.
    pub slow_rounds: usize,
    pub many_connections: usize,
    pub crash: usize,
    pub outage: usize,
    pub outage_lasts: Duration,
    /// How long nothing must arrive after an outage, for the rest to count as lost.
    pub outage_patience: Duration,
    pub watches: usize,
    /// How long a watcher is observed: idle, polling tools, or with every check due.
    pub observed_for: Duration,
    pub status_calls: usize,
    pub single_decisions: usize,
    pub polled_tools: usize,
    pub polled_every: Duration,
}

const FULL: Sizes = Sizes {
    runs: 3,
    burst: 10_000,
    steady: 500,
    slow_rounds: 40,
    many_connections: 256,
    crash: 2000,
    outage: 200,
    outage_lasts: Duration::from_secs(10),
    outage_patience: Duration::from_secs(20),
    watches: 1_000_000,
    observed_for: Duration::from_secs(10),
    status_calls: 20_000,
    single_decisions: 200,
    polled_tools: 10_000,
    polled_every: Duration::from_secs(60),
};

const SMOKE: Sizes = Sizes {
    runs: 1,
    burst: 20,
    steady: 10,
    slow_rounds: 4,
    many_connections: 16,
    crash: 80,
    outage: 10,
    outage_lasts: Duration::from_millis(500),
    outage_patience: Duration::from_secs(10),
    watches: 3000,
    observed_for: Duration::from_secs(1),
    status_calls: 100,
    single_decisions: 3,
    polled_tools: 20,
    polled_every: Duration::from_secs(1),
};

impl Options {
    pub fn trials(&self) -> Vec<Trial> {
        let all = Trial::value_variants().iter().copied();
        all.filter(|trial| self.trials.is_empty() || self.trials.contains(trial)).collect()
    }

    pub fn channels(&self) -> Vec<Channel> {
        self.channel.map_or(Channel::value_variants().into(), |channel| vec![channel])
    }

    pub fn admits(&self, program: Program) -> bool {
        self.only.is_empty() || self.only.contains(&program)
    }

    pub fn sizes(&self) -> Sizes {
        let usual = if self.smoke { SMOKE } else { FULL };
        Sizes {
            runs: self.runs.map_or(usual.runs, usize::from),
            burst: self.events.map_or(usual.burst, usize::from),
            watches: self.watches.map_or(usual.watches, usize::from),
            ..usual
        }
    }
}
