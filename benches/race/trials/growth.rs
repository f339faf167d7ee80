//! What changes from many watches to ten times as many.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::time::sleep;

use super::{backlog, measuring::Burst};
use crate::{
    programs::crowd::Crowd,
    report::{Bound, Report, count, figure, median, milliseconds, spread, table},
    sinks::LOST_AFTER,
    stage::Stage,
};

/// A million watches in ten minutes.
const CHECKS_A_SECOND: f64 = 1_000_000.0 / 600.0;

struct Run {
    start_ms: f64,
    burst: Burst,
}

struct Size {
    watches: usize,
    runs: Vec<Run>,
    idle_percent: f64,
    checks: Checks,
}

/// After a start with every check due.
struct Checks {
    rate: f64,
    cpu_ms: f64,
    peak_mib: f64,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let (most, observed_for) = (stage.sizes.watches, stage.sizes.observed_for);
    ensure!(most / 10 >= stage.sizes.burst, "--watches must be at least ten times --events");
    let (mut sizes, mut backlog) = (Vec::new(), None);
    for watches in [most / 10, most] {
        let began = Instant::now();
        let mut crowd = Crowd::gather(stage, watches).await?;
        eprintln!("{} watches took {:.0?} to make", count(watches), began.elapsed());
        let runs = start_and_burst(stage, &mut crowd).await?;
        report.note_loss("the growth trial", runs.iter().map(|it| it.burst.lost).sum());

        crowd.process.resume().await?;
        crowd.process.usage().settle().await?;
        let idle_percent = percent_of_a_core(&crowd, observed_for).await?;
        if watches == most {
            backlog = Some(backlog::measure(stage, &mut crowd, most / 10).await?);
        }
        crowd.process.stop().await?;
        let checks = check_all(&mut crowd, observed_for).await?;
        sizes.push(Size { watches, runs, idle_percent, checks });
    }
    print(stage, &sizes);
    judge(&sizes[0], &sizes[1], report);
    let burst_peak_mib = median(&sizes[1].runs, |it| it.burst.peak_mib);
    backlog.context("the largest size has a backlog")?.report(burst_peak_mib, report);
    Ok(())
}

async fn start_and_burst(stage: &Stage, crowd: &mut Crowd) -> Result<Vec<Run>> {
    let (mut runs, what) = (Vec::new(), format!("lasthop with {} watches", count(crowd.watches)));
    for _ in 0..stage.sizes.runs {
        crowd.read_into_page_cache()?;
        let start_ms = milliseconds(crowd.process.resume().await?);
        let events = crowd.news(stage.sizes.burst)?;
        let burst = Burst::measure(&what, (&[&crowd.process], &[]), &crowd.relay, &events).await?;
        crowd.process.stop().await?;
        runs.push(Run { start_ms, burst });
    }
    Ok(runs)
}

async fn percent_of_a_core(crowd: &Crowd, observed_for: Duration) -> Result<f64> {
    let usage = crowd.process.usage();
    let before = usage.cpu()?;
    sleep(observed_for).await;
    Ok(100.0 * (usage.cpu()? - before).div_duration_f64(observed_for))
}

/// From the first renewal that the source sees to the last, which is sooner if the checks run out.
async fn check_all(crowd: &mut Crowd, observed_for: Duration) -> Result<Checks> {
    crowd.make_every_refresh_due()?;
    crowd.read_into_page_cache()?;
    let heard = crowd.source.heard.clone();
    heard.borrow_mut().subscribed_at.clear();
    crowd.process.resume().await?;
    let (usage, started) = (crowd.process.usage(), Instant::now());
    let cpu_before = usage.cpu()?;
    while heard.borrow().subscribed_at.len() < 2 {
        ensure!(started.elapsed() < LOST_AFTER, "lasthop refreshes no subscription");
        sleep(Duration::from_millis(10)).await;
    }
    sleep(observed_for).await;

    let times = &heard.borrow().subscribed_at;
    let intervals = times.len() - 1;
    Ok(Checks {
        rate: intervals as f64 / (times[intervals] - times[0]).as_secs_f64(),
        cpu_ms: milliseconds(usage.cpu()? - cpu_before) / times.len() as f64,
        peak_mib: usage.peak_mib()?,
    })
}

fn print(stage: &Stage, sizes: &[Size]) {
    let method = format!(
        "Active watches, and as many finished deliveries, in a database that is in the page cache. \
         Each run is a start, and a burst of {} mails for watches picked at random, with the check \
         of every watch that follows a start switched off. Idle CPU is observed once for {:?}, and \
         so is a start with every check due. A check is a poll and a renewal, at one source.",
        count(stage.sizes.burst),
        stage.sizes.observed_for
    );
    let columns = [
        "watches",
        "ms to start",
        "deliveries/s",
        "CPU ms each",
        "MiB at peak",
        "idle: % of a core",
        "all due: checks/s",
        "CPU ms each",
        "MiB at peak",
    ];
    let row = |size: &Size| {
        let Size { watches, runs, idle_percent, checks } = size;
        vec![
            count(*watches),
            spread(runs, |it| it.start_ms),
            spread(runs, |it| it.burst.rate),
            spread(runs, |it| it.burst.cpu_ms),
            spread(runs, |it| it.burst.peak_mib),
            figure(*idle_percent),
            figure(checks.rate),
            figure(checks.cpu_ms),
            figure(checks.peak_mib),
        ]
    };
    table("Growth", &method, &columns, sizes.iter().map(row).collect());
}

fn judge(smaller: &Size, larger: &Size, report: &Report) {
    let goal = |what: &str, measured: f64, most: f64| {
        let what = format!("{} watches: {what}", count(larger.watches));
        report.goal(what, measured, Bound::AtMost(most));
    };
    let [before, after] = [smaller, larger].map(|size| median(&size.runs, |it| it.burst.cpu_ms));
    goal(&format!("CPU per delivery ÷ that at {}", count(smaller.watches)), after / before, 1.25);
    goal("MiB at peak", median(&larger.runs, |it| it.burst.peak_mib), 100.0);
    goal("ms to start", median(&larger.runs, |it| it.start_ms), 1000.0);
    goal("% of a core with nothing due", larger.idle_percent, 0.5);
    let what = format!("{} watches: checks a second at one source", count(larger.watches));
    report.goal(what, larger.checks.rate, Bound::AtLeast(CHECKS_A_SECOND));
}
