//! What it costs to poll many tools that have no news.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    options::Sizes,
    programs::lasthop::{self, Profile, Settings},
    report::{Bound, Report, count, median, milliseconds, spread, table},
    sinks::{Channel, LOST_AFTER, Sink},
    source::{Source, TOOL},
    stage::{Build, Stage},
};

struct Run {
    rate: f64,
    cpu_ms: f64,
    resident_mib: f64,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let (mut rows, mut costs) = (Vec::new(), Vec::new());
    for build in stage.builds("polled tools") {
        let runs = observe(stage, build).await?;
        rows.push(vec![
            build.to_string(),
            spread(&runs, |it| it.rate),
            spread(&runs, |it| it.cpu_ms),
            spread(&runs, |it| it.rate * it.cpu_ms / 10.0),
            spread(&runs, |it| it.resident_mib),
        ]);
        costs.push(median(&runs, |it| it.cpu_ms));
    }
    let Sizes { polled_tools, polled_every, observed_for, .. } = stage.sizes;
    let tools = format!("{} tools polled every {polled_every:?}", count(polled_tools));
    let method =
        format!("{tools}, for as many people. No result changes. A run lasts {observed_for:?}.");
    table("Polled tools", &method, &["", "calls/s", "CPU ms each", "% of a core", "MiB"], rows);
    if let [current, released] = costs[..] {
        let what = format!("{tools}: CPU per call ÷ the release's");
        report.goal(what, current / released, Bound::AtMost(1.0 / 3.0));
    }
    Ok(())
}

/// A watch's second call comes at a random time within its interval, so the rate is steady at once.
async fn observe(stage: &Stage, build: Build) -> Result<Vec<Run>> {
    let Sizes { polled_tools, polled_every, observed_for, .. } = stage.sizes;
    let (source, relay) = (Source::start()?, Sink::start(stage, Channel::Mail)?);
    let settings =
        Settings { build, profile: Profile::Default, ..Settings::between(source.url(), &relay) };
    let (process, api) = lasthop::start(stage, &settings).await?;
    let every = format!("{}s", polled_every.as_secs());
    let wish = |order| json!({"tool": TOOL, "arguments": {"order": order}, "every": every, "pointer": "/state"});
    api.enrol_for(0..polled_tools, &relay, "tool", wish).await?;

    let (usage, mut runs) = (process.usage(), Vec::new());
    let calls = || source.heard.borrow().tool_calls;
    eprintln!("polls start: {build}, pid {}", usage.pid);
    for _ in 0..stage.sizes.runs {
        let (cpu_before, calls_before, began) = (usage.cpu()?, calls(), Instant::now());
        sleep(observed_for).await;
        while calls() == calls_before {
            ensure!(began.elapsed() < observed_for + LOST_AFTER, "{build} polls no tool");
            sleep(Duration::from_millis(10)).await;
        }
        let calls = (calls() - calls_before) as f64;
        runs.push(Run {
            rate: calls / began.elapsed().as_secs_f64(),
            cpu_ms: milliseconds(usage.cpu()? - cpu_before) / calls,
            resident_mib: usage.resident_mib()?,
        });
    }
    Ok(runs)
}
