//! The programs in the race, behind one face: a request goes in, and a message comes out.

pub mod api;
pub mod cluster;
pub mod crowd;
pub mod lasthop;
pub mod office;
mod peers;

use std::{fmt, ops::Range, process::Command};

use anyhow::Result;
use api::Api;
use clap::ValueEnum;
use lasthop::{Profile, Settings};

use crate::{
    load::Event,
    process::{Process, output_of},
    sinks::{Channel, Sink},
    source::{FIRST_REVISION, Source},
    stage::{Build, Stage},
    usage,
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Program {
    /// It posts no receipts, as no peer does
    Lasthop,
    /// Only in `burst`
    LasthopWithReceipts,
    /// With STARTTLS, DKIM and receipts, as a town runs it. Only in `burst`
    LasthopInTown,
    Alertmanager,
    Ntfy,
    NtfyWal,
    WebPush,
}

impl Program {
    pub fn is_peer(self) -> bool {
        self != Self::Lasthop && !self.posts_receipts()
    }

    pub fn posts_receipts(self) -> bool {
        matches!(self, Self::LasthopWithReceipts | Self::LasthopInTown)
    }

    fn sends(self, channel: Channel) -> bool {
        match self {
            Self::Lasthop => true,
            Self::WebPush => channel == Channel::Push,
            _ => channel == Channel::Mail,
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Lasthop => "lasthop",
            Self::LasthopWithReceipts => "lasthop, with receipts",
            Self::LasthopInTown => "lasthop, with STARTTLS, DKIM and receipts",
            Self::Alertmanager => "Alertmanager",
            Self::Ntfy => "ntfy",
            Self::NtfyWal => "ntfy, WAL cache",
            Self::WebPush => "web-push",
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entrant {
    pub program: Program,
    pub channel: Channel,
}

/// Prints what runs on what, and gives those that are chosen and installed.
pub fn introduce(stage: &Stage) -> Result<Vec<Entrant>> {
    let mut lasthop = Command::new(stage.binary(Build::Current, "lasthop"));
    let mut versions = vec![output_of(lasthop.arg("--version"))?];
    let (mut programs, mut absences) = (Vec::new(), Vec::new());
    for &program in Program::value_variants().iter().filter(|it| stage.options.admits(**it)) {
        match peers::version(stage, program) {
            Ok(version) => {
                versions.extend(version);
                programs.push(program);
            }
            Err(advice) => absences.push(advice),
        }
    }
    versions.dedup();
    absences.dedup();
    println!("{}, shared by the program and the harness.", usage::hardware()?);
    println!("{}.", versions.join(", "));
    println!("Runs: {}. A figure is their median (least to most).", stage.sizes.runs);
    for advice in absences {
        println!("\n{advice}");
    }
    let on = |channel| programs.iter().map(move |&program| Entrant { program, channel });
    let pairs = stage.options.channels().into_iter().flat_map(on);
    Ok(pairs.filter(|it| it.program.sends(it.channel)).collect())
}

/// An entrant with a fresh process, database and sink.
pub struct Runner {
    pub entrant: Entrant,
    pub process: Process,
    pub sink: Sink,
    /// A peer needs neither, since each request names its recipient.
    watching: Option<(Api, Source)>,
}

impl Runner {
    pub async fn start(stage: &Stage, entrant: Entrant) -> Result<Self> {
        let secures_mail = entrant.program == Program::LasthopInTown;
        let sink = match secures_mail {
            true => Sink::start_strict_relay(stage)?,
            false => Sink::start(stage, entrant.channel)?,
        };
        if entrant.program.is_peer() {
            let process = peers::start(stage, entrant.program, sink.server.address).await?;
            return Ok(Self { entrant, process, sink, watching: None });
        }
        let source = Source::start()?;
        let profile = match entrant.program.posts_receipts() {
            true => Profile::Permit,
            false => Profile::PermitWithoutReceipts,
        };
        let settings = Settings { profile, secures_mail, ..Settings::between(source.url(), &sink) };
        let (process, api) = lasthop::start(stage, &settings).await?;
        Ok(Self { entrant, process, sink, watching: Some((api, source)) })
    }

    /// Does all that comes before the clock starts, and gives an event for each of `count` people.
    pub async fn prepare(&self, count: usize) -> Result<Vec<Event>> {
        let (address, numbers) = (self.process.address, shuffled(0..count));
        let Some((api, source)) = &self.watching else {
            let (program, sink) = (self.entrant.program, self.sink.server.address);
            return Ok(numbers
                .iter()
                .map(|&it| peers::event(program, address, sink, it))
                .collect());
        };
        api.enrol(0..count, &self.sink).await?;
        source.approvals(address, &numbers, FIRST_REVISION)
    }

    pub fn receipts(&self) -> usize {
        self.watching.as_ref().map_or(0, |(_, source)| source.heard.borrow().receipts)
    }
}

impl Entrant {
    /// The first cells of its row in a table.
    pub fn row(self, figures: impl IntoIterator<Item = String>) -> Vec<String> {
        [self.channel.to_string(), self.program.to_string()].into_iter().chain(figures).collect()
    }
}

pub fn shuffled(numbers: Range<usize>) -> Vec<usize> {
    let mut numbers = Vec::from_iter(numbers);
    fastrand::shuffle(&mut numbers);
    numbers
}
