//! The real office in a large town, and its decisions through the real lasthop to the mail.

use anyhow::{Result, ensure};

use super::{burst::Burst, status};
use crate::{
    http::Connection,
    load,
    options::Sizes,
    programs::{
        lasthop::{self, Settings},
        office::Office,
        shuffled,
    },
    report::{Report, count, percentile, spread, table},
    sinks::{Channel, LOST_AFTER, Sink},
    stage::Stage,
};

struct Run {
    burst: Burst,
    single_ms: Vec<f64>,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let Sizes { runs, burst, single_decisions, watches, .. } = stage.sizes;
    let (applications, each_run) = (watches / 10, burst + single_decisions);
    ensure!(runs * each_run < applications, "too few applications: raise --watches");
    let office = Office::start(stage, applications).await?;
    status::run(stage, &office, applications, report).await?;

    let relay = Sink::start(stage, Channel::Mail)?;
    let settings = Settings {
        source_token: office.watcher_token.clone(),
        posts_receipts: true,
        ..Settings::between(format!("http://{}/mcp", office.process.address), &relay)
    };
    let (watcher, api) = lasthop::start(stage, &settings).await?;
    let mut results = Vec::new();
    for run in 0..runs {
        let numbers = 1 + run * each_run..1 + (run + 1) * each_run;
        api.enrol(numbers.clone(), &relay).await?;
        let decisions = Vec::from_iter(shuffled(numbers).into_iter().map(|it| office.approval(it)));
        let (at_once, singles) = decisions.split_at(burst);
        let both = (&[&office.process][..], &[&watcher][..]);
        let burst = Burst::measure("the office and lasthop", both, &relay, at_once).await?;

        let (mut connection, mut single_ms) =
            (Connection::open(office.process.address).await?, vec![]);
        for decision in singles {
            let taken = [load::send_one(&mut connection, decision).await?];
            ensure!(relay.wait_for(&taken, LOST_AFTER).await == 1, "a decision's mail is lost");
            single_ms.extend(relay.latencies(&taken));
        }
        report.note_loss("a burst of decisions", burst.lost);
        results.push(Run { burst, single_ms });
    }
    print(&stage.sizes, &results);
    Ok(())
}

fn print(sizes: &Sizes, runs: &[Run]) {
    let method = "From the clerk's request, through the office and lasthop, to the mail. Receipts \
        are on, and the CPU is that of both.";
    let at_once = vec![
        format!("{} in a burst", count(sizes.burst)),
        spread(runs, |it| it.burst.p50_ms),
        spread(runs, |it| it.burst.p99_ms),
        spread(runs, |it| it.burst.rate),
        spread(runs, |it| it.burst.cpu_ms),
        spread(runs, |it| it.burst.lost as f64),
    ];
    let mut singly = vec![
        format!("{} one at a time", sizes.single_decisions),
        spread(runs, |it| percentile(&it.single_ms, 50)),
        spread(runs, |it| percentile(&it.single_ms, 99)),
    ];
    singly.resize(at_once.len(), String::new());
    let columns = ["decisions", "p50 ms", "p99 ms", "a second", "CPU ms each", "lost"];
    table("Decisions", method, &columns, vec![at_once, singly]);
}
