//! What arrives of the events that came while the sink was down.

use std::time::Instant;

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::time::sleep_until;

use super::{Results, without_receipts};
use crate::{
    load::{Event, Load},
    options::Sizes,
    programs::{Entrant, Runner},
    report::{Report, spread, table},
    stage::Stage,
};

struct Run {
    runner: Runner,
    events: Vec<Event>,
}

pub async fn run(stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let Sizes { runs, outage, outage_lasts, outage_patience, .. } = stage.sizes;
    let prepare = async |entrant| {
        let runner = Runner::start(stage, entrant).await?;
        Ok(Run { events: runner.prepare(outage).await?, runner })
    };
    let mut results = Results::of_rounds(runs, without_receipts(entrants), prepare).await?;
    // They mostly wait, so all have their outage at once.
    let runs = results.0.iter_mut().flat_map(|(_, runs)| runs);
    try_join_all(runs.map(|run| run.suffer(&stage.sizes))).await?;

    let method = format!(
        "{outage} events while the sink refuses connections for {outage_lasts:?}. The rest is lost \
         when nothing has come for {outage_patience:?}."
    );
    let rows = results.rows(|runs| {
        [
            spread(runs, |it| it.runner.sink.arrived() as f64),
            spread(runs, |it| it.runner.sink.repeats() as f64),
        ]
    });
    table("Outage", &method, &["channel", "program", "delivered afterwards", "repeated"], rows);
    report.note_loss("an outage", results.lasthop_total(|it| outage - it.runner.sink.arrived()));
    Ok(())
}

impl Run {
    async fn suffer(&mut self, sizes: &Sizes) -> Result<()> {
        let Runner { process, sink, .. } = &mut self.runner;
        sink.server.go_down().await?;
        let ends_at = Instant::now() + sizes.outage_lasts;
        let taken = Load::connect(&[process.address]).await?.burst(&self.events).await;
        sleep_until(ends_at.into()).await;
        sink.server.come_up()?;
        sink.wait_for(&taken, sizes.outage_patience).await;
        Ok(())
    }
}
