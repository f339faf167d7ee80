//! The mail burst on PostgreSQL, with one node and with two, and what it asks of the database.

use anyhow::Result;

use super::burst::Burst;
use crate::{
    programs::{
        cluster::{Cluster, Work},
        lasthop::{self, Settings},
        shuffled,
    },
    report::{Report, count, spread, table},
    sinks::{Channel, Sink},
    source::{FIRST_REVISION, Source},
    stage::Stage,
};

struct Run {
    burst: Burst,
    per_delivery: Work,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    if !Cluster::is_installed() {
        println!("\nPostgreSQL is left out. To install it: `apt-get install postgresql`");
        return Ok(());
    }
    let (cluster, mut rows) = (Cluster::start(stage)?, Vec::new());
    for nodes in [1, 2] {
        let runs = bursts(stage, &cluster, nodes).await?;
        report.note_loss("a burst on PostgreSQL", runs.iter().map(|it| it.burst.lost).sum());
        rows.push(vec![
            nodes.to_string(),
            spread(&runs, |it| it.burst.rate),
            spread(&runs, |it| it.burst.cpu_ms),
            spread(&runs, |it| it.per_delivery.statements),
            spread(&runs, |it| it.per_delivery.executing_ms),
            spread(&runs, |it| it.per_delivery.cpu_ms),
            spread(&runs, |it| it.burst.lost as f64),
            spread(&runs, |it| it.burst.repeated as f64),
        ]);
    }
    let method = format!(
        "A burst of {} mails, on PostgreSQL {} with its defaults and on the same cores. Statements \
         and their time are from pg_stat_statements. That time leaves out planning, the flush of a \
         commit and waiting for the writer's lock.",
        count(stage.sizes.burst),
        cluster.version()?
    );
    let columns = [
        "nodes",
        "deliveries/s",
        "lasthop: CPU ms each",
        "statements each",
        "their ms each",
        "server: CPU ms each",
        "lost",
        "repeated",
    ];
    table("PostgreSQL", &method, &columns, rows);
    Ok(())
}

/// The runs share a database, and each brings a later revision for every watch.
async fn bursts(stage: &Stage, cluster: &Cluster, node_count: usize) -> Result<Vec<Run>> {
    let (source, relay) = (Source::start()?, Sink::start(stage, Channel::Mail)?);
    let database = cluster.create_database(&format!("nodes_{node_count}"))?;
    let mut settings = Settings { database, ..Settings::between(source.url(), &relay) };
    let (first, api) = lasthop::start(stage, &settings).await?;
    let (address, mut nodes) = (first.address, vec![first]);
    settings.public_address = Some(address);
    while nodes.len() < node_count {
        nodes.push(lasthop::start(stage, &settings).await?.0);
    }
    let (size, nodes) = (stage.sizes.burst, Vec::from_iter(&nodes));
    api.enrol(0..size, &relay).await?;

    let (mut runs, what) = (Vec::new(), format!("lasthop × {node_count} on PostgreSQL"));
    for run in 0..stage.sizes.runs {
        let events = source.approvals(address, &shuffled(0..size), FIRST_REVISION + run)?;
        let before = cluster.work()?;
        let burst = Burst::measure(&what, (&nodes, &[]), &relay, &events).await?;
        let after = cluster.work()?;
        let each = |of: fn(&Work) -> f64| (of(&after) - of(&before)) / size as f64;
        let per_delivery = Work {
            statements: each(|it| it.statements),
            executing_ms: each(|it| it.executing_ms),
            cpu_ms: each(|it| it.cpu_ms),
        };
        runs.push(Run { burst, per_delivery });
    }
    Ok(runs)
}
