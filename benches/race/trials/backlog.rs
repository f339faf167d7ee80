//! Many mails that are taken while the relay is down, and drained when it is back.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::sleep;

use crate::{
    load::{self, Load},
    programs::crowd::Crowd,
    report::{Bound, Report, count, figure, percentile, table},
    sinks::{Channel, LOST_AFTER, Sink},
    source::FIRST_REVISION,
    stage::Stage,
};

const PUSHES: usize = 20;
/// Less than a mail takes to drain, so that every push is sent while the backlog lasts.
const PUSHING_PER_MAIL: Duration = Duration::from_micros(25);

pub struct Backlog {
    mails: usize,
    lost: usize,
    before_mib: f64,
    taking_mib: f64,
    draining_mib: f64,
    after_mib: f64,
    drain_rate: f64,
    push_ms: Vec<f64>,
}

pub async fn measure(stage: &Stage, crowd: &mut Crowd, mails: usize) -> Result<Backlog> {
    let (usage, address) = (crowd.process.usage(), crowd.process.address);
    let (push_service, browsers) =
        (Sink::start(stage, Channel::Push)?, crowd.watches..crowd.watches + PUSHES);
    crowd.api.enrol(browsers.clone(), &push_service).await?;
    let events = crowd.news(mails)?;
    crowd.read_into_page_cache()?;
    crowd.relay.forget();
    crowd.relay.server.go_down().await?;

    let before_mib = usage.resident_mib()?;
    usage.forget_peak()?;
    eprintln!("a backlog starts: pid {}", usage.pid);
    let taken = Load::connect(&[address]).await?.burst(&events).await;
    let taking_mib = usage.peak_mib()?;

    let pushes = crowd.source.approvals(address, &Vec::from_iter(browsers), FIRST_REVISION)?;
    usage.forget_peak()?;
    crowd.relay.server.come_up()?;
    let back_at = Instant::now();
    while crowd.relay.arrived() == 0 {
        ensure!(back_at.elapsed() < LOST_AFTER, "lasthop has not noticed that the relay is back");
        sleep(Duration::from_millis(1)).await;
    }
    let pushed = load::pace(address, &pushes, PUSHING_PER_MAIL * (mails / PUSHES) as u32).await?;
    let arrived = crowd.relay.wait_for(&taken, LOST_AFTER).await
        + push_service.wait_for(&pushed, LOST_AFTER).await;
    usage.settle().await?;

    let times = crowd.relay.arrival_times();
    Ok(Backlog {
        mails,
        lost: mails + PUSHES - arrived,
        before_mib,
        taking_mib,
        draining_mib: usage.peak_mib()?,
        after_mib: usage.resident_mib()?,
        drain_rate: times.len() as f64 / (crowd.relay.last_arrival()? - times[0]).as_secs_f64(),
        push_ms: push_service.latencies(&pushed),
    })
}

impl Backlog {
    pub fn report(&self, burst_peak_mib: f64, report: &Report) {
        let method = format!(
            "Once, among the most watches: {} mails are taken while the relay is down. {PUSHES} new \
             pushes are sent early in the drain.",
            count(self.mails)
        );
        let slowest_push_ms = percentile(&self.push_ms, 100);
        let (columns, row): (Vec<_>, _) = [
            ("MiB before", self.before_mib),
            ("peak while taking", self.taking_mib),
            ("peak while draining", self.draining_mib),
            ("at the end", self.after_mib),
            ("drained/s", self.drain_rate),
            ("push ms: median", percentile(&self.push_ms, 50)),
            ("push ms: most", slowest_push_ms),
            ("lost", self.lost as f64),
        ]
        .map(|(column, value)| (column, figure(value)))
        .into_iter()
        .unzip();
        table("Backlog", &method, &columns, vec![row]);

        report.note_loss("a backlog", self.lost);
        let growth = self.taking_mib.max(self.draining_mib) / burst_peak_mib;
        report.goal("backlog: peak memory ÷ a burst's", growth, Bound::AtMost(1.25));
        report.goal("backlog: ms for the slowest new push", slowest_push_ms, Bound::AtMost(250.0));
    }
}
