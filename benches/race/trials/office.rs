//! The real office in a large town, and its decisions through the real lasthop to the mail.

use anyhow::{Result, ensure};

use super::{measuring::Burst, status};
use crate::{
    http::Connection,
    load,
    options::Sizes,
    programs::{
        lasthop::{self, Profile, Settings},
        office::Office,
        shuffled,
    },
    report::{Bound, Report, count, median, percentile, spread, table},
    sinks::{Channel, LOST_AFTER, Sink},
    stage::{Build, Stage},
};

struct Run {
    burst: Burst,
    single_ms: Vec<f64>,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let Sizes { runs, burst, single_decisions, watches, .. } = stage.sizes;
    let applications = watches / 10;
    ensure!(
        runs * (burst + single_decisions) < applications,
        "too few applications: raise --watches"
    );
    let (mut rows, mut rates) = (Vec::new(), Vec::new());
    for build in stage.builds("decisions") {
        let office = Office::start(stage, build, applications).await?;
        if build == Build::Current {
            status::run(stage, &office, applications, report).await?;
        }
        let runs = decide(stage, build, &office).await?;
        if build == Build::Current {
            report.note_loss("a burst of decisions", runs.iter().map(|it| it.burst.lost).sum());
        }
        rows.extend(rows_of(build, &stage.sizes, &runs));
        rates.push(median(&runs, |it| it.burst.rate));
    }
    let method = "From the clerk's request, through the office and lasthop, to the mail. Receipts \
        are on, and the CPU is that of both.";
    let columns = ["", "decisions", "p50 ms", "p99 ms", "a second", "CPU ms each", "lost"];
    table("Decisions", method, &columns, rows);
    if let [current, released] = rates[..] {
        let what = "clerk to mail in a burst: decisions a second ÷ the release's";
        report.goal(what, current / released, Bound::AtLeast(3.0));
    }
    Ok(())
}

async fn decide(stage: &Stage, build: Build, office: &Office) -> Result<Vec<Run>> {
    let Sizes { runs, burst, single_decisions, .. } = stage.sizes;
    let relay = Sink::start(stage, Channel::Mail)?;
    let settings = Settings {
        build,
        source_token: office.watcher_token.clone(),
        profile: Profile::Permit,
        ..Settings::between(format!("http://{}/mcp", office.process.address), &relay)
    };
    let (watcher, api) = lasthop::start(stage, &settings).await?;
    let (mut results, each_run) = (Vec::new(), burst + single_decisions);
    let what = format!("the office and lasthop of {build}");
    for run in 0..runs {
        let numbers = 1 + run * each_run..1 + (run + 1) * each_run;
        api.enrol(numbers.clone(), &relay).await?;
        let decisions = Vec::from_iter(shuffled(numbers).into_iter().map(|it| office.approval(it)));
        let (at_once, singles) = decisions.split_at(burst);
        let both = (&[&office.process][..], &[&watcher][..]);
        let burst = Burst::measure(&what, both, &relay, at_once).await?;

        let (mut connection, mut single_ms) =
            (Connection::open(office.process.address).await?, vec![]);
        for decision in singles {
            let taken = [load::send_one(&mut connection, decision).await?];
            ensure!(relay.wait_for(&taken, LOST_AFTER).await == 1, "a decision's mail is lost");
            single_ms.extend(relay.latencies(&taken));
        }
        results.push(Run { burst, single_ms });
    }
    Ok(results)
}

fn rows_of(build: Build, sizes: &Sizes, runs: &[Run]) -> [Vec<String>; 2] {
    let at_once = vec![
        build.to_string(),
        format!("{} in a burst", count(sizes.burst)),
        spread(runs, |it| it.burst.p50_ms),
        spread(runs, |it| it.burst.p99_ms),
        spread(runs, |it| it.burst.rate),
        spread(runs, |it| it.burst.cpu_ms),
        spread(runs, |it| it.burst.lost as f64),
    ];
    let mut singly = vec![
        build.to_string(),
        format!("{} one at a time", sizes.single_decisions),
        spread(runs, |it| percentile(&it.single_ms, 50)),
        spread(runs, |it| percentile(&it.single_ms, 99)),
    ];
    singly.resize(at_once.len(), String::new());
    [at_once, singly]
}
