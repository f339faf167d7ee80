//! Whether lasthop keeps every connection busy when the sink is slow to answer.

use std::time::Duration;

use anyhow::{Context, Result};

use super::measuring::Burst;
use crate::{
    programs::{
        lasthop::{self, Settings},
        shuffled,
    },
    report::{Bound, Report, figure, median, spread, table},
    sinks::{Channel, Sink},
    source::{FIRST_REVISION, Source},
    stage::Stage,
};

const DELAY: Duration = Duration::from_millis(50);

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let mut rows = Vec::new();
    for channel in stage.options.channels() {
        for chosen in [None, Some(stage.sizes.many_connections)] {
            let (connections, label) = match chosen {
                Some(connections) => (connections, connections.to_string()),
                None => {
                    let default = lasthop::default_connections(stage, channel)?;
                    (default, format!("{default} (the default)"))
                }
            };
            let rates = rates(stage, channel, chosen, connections, report).await?;
            let ceiling = connections as f64 / DELAY.as_secs_f64();
            let what =
                format!("{channel} to a slow sink over {connections} connections, ÷ the ceiling");
            report.goal(what, median(&rates, |rate| rate / ceiling), Bound::AtLeast(0.9));
            rows.push(vec![
                channel.to_string(),
                label,
                spread(&rates, |rate| *rate),
                figure(ceiling),
                spread(&rates, |rate| 100.0 * rate / ceiling),
            ]);
        }
    }
    let method = format!(
        "The sink answers each message of lasthop after {DELAY:?}, and its timer adds up to 1 ms. A \
         burst has {} messages for each connection. Its first tenth and last round are not counted.",
        stage.sizes.slow_rounds
    );
    let columns = ["channel", "connections", "deliveries/s", "connections ÷ latency", "% of that"];
    table("Slow sink", &method, &columns, rows);
    Ok(())
}

/// The runs share a process, and each brings a later revision for every watch.
async fn rates(
    stage: &Stage,
    channel: Channel,
    chosen: Option<usize>,
    connections: usize,
    report: &Report,
) -> Result<Vec<f64>> {
    let (source, sink) = (Source::start()?, Sink::start(stage, channel)?);
    sink.answer_after(DELAY);
    let settings = Settings { connections: chosen, ..Settings::between(source.url(), &sink) };
    let (process, api) = lasthop::start(stage, &settings).await?;
    let rounds = stage.sizes.slow_rounds;
    api.enrol(0..connections * rounds, &sink).await?;

    let (mut rates, what) = (Vec::new(), format!("lasthop by slow {channel} × {connections}"));
    for run in 0..stage.sizes.runs {
        let numbers = shuffled(0..connections * rounds);
        let events = source.approvals(process.address, &numbers, FIRST_REVISION + run)?;
        let burst = Burst::measure(&what, (&[&process], &[]), &sink, &events).await?;
        report.note_loss("the slow trial", burst.lost);
        // Whole rounds, because the connections tend to answer in step.
        let (first, last) = (rounds.div_ceil(10) * connections, (rounds - 1) * connections);
        let times = sink.arrival_times();
        let took = *times.get(last).context("too few messages have arrived")? - times[first];
        rates.push((last - first) as f64 / took.as_secs_f64());
    }
    Ok(rates)
}
