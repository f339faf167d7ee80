//! The mail burst on PostgreSQL, what it asks of the database, and what more nodes give.

use std::{fmt, time::Duration};

use anyhow::Result;

use super::{burst::fastest_mail_peer, measuring::Burst};
use crate::{
    distance,
    load::{CONNECTIONS, Load},
    programs::{
        Entrant,
        cluster::{self, Cluster, Work},
        lasthop::{self, Settings},
        shuffled,
    },
    report::{Bound, Report, count, median, spread, table},
    sinks::{Channel, LOST_AFTER, Sink},
    source::{FIRST_REVISION, Source},
    stage::Stage,
    throttle::Throttle,
};

const ROUND_TRIP: Duration = Duration::from_millis(2);
const SHARE_OF_A_CORE: f64 = 0.2;
/// The database that each layout gets a copy of.
const ORIGINAL: &str = "original";
/// `checked_at` too, since a start checks all that were last checked before it.
const POSTPONE_CHECKS: &str = "UPDATE subscriptions SET refresh_at = at, checked_at = at
    FROM (SELECT (extract(epoch FROM now() + '1 day') * 1000)::bigint AS at) AS tomorrow";

#[derive(Clone, Copy)]
enum Layout {
    Near,
    Far,
    /// That many nodes, each held to a share of a core.
    Held(usize),
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Near => f.write_str("1"),
            Self::Far => write!(f, "1, {ROUND_TRIP:?} away"),
            Self::Held(nodes) => write!(f, "{nodes}, held"),
        }
    }
}

struct Run {
    burst: Burst,
    per_delivery: Work,
}

struct Trial<'a> {
    stage: &'a Stage,
    cluster: Cluster,
    source: Source,
    /// How the nodes were held.
    means: String,
}

pub async fn run(stage: &Stage, entrants: &[Entrant], report: &Report) -> Result<()> {
    let Some(cluster) = Cluster::start(stage)? else { return Ok(()) };
    let mut trial = Trial { stage, cluster, source: Source::start()?, means: String::new() };
    let peer_rate = fastest_mail_peer(stage, entrants, report).await?;
    trial.make_original().await?;
    let mut results = Vec::new();
    for layout in [Layout::Near, Layout::Far, Layout::Held(1), Layout::Held(4)] {
        let runs = trial.bursts(layout, &format!("copy_{}", results.len())).await?;
        report.note_loss("a burst on PostgreSQL", runs.iter().map(|it| it.burst.lost).sum());
        results.push((layout, runs));
    }
    trial.print(&results)?;

    let [near, far, one, four] = [0, 1, 2, 3].map(|it| median(&results[it].1, |it| it.burst.rate));
    let goal =
        |what: &str, measured, bound| report.goal(format!("PostgreSQL{what}"), measured, bound);
    if let Some(peer) = peer_rate {
        goal(": mails a second ÷ the best peer's", near / peer, Bound::AtLeast(1.5));
    }
    goal(&format!(" {ROUND_TRIP:?} away: mails a second ÷ those nearby"), far / near, Bound::None);
    let statements = median(&results[0].1, |it| it.per_delivery.statements);
    goal(": statements for each delivery", statements, Bound::AtMost(2.0));
    let what = format!(": four nodes ÷ one, each held to {SHARE_OF_A_CORE} of a core");
    goal(&what, four / one, Bound::AtLeast(3.0));
    Ok(())
}

impl Trial<'_> {
    /// Every watch, and some finished deliveries for the planner's statistics.
    async fn make_original(&self) -> Result<()> {
        let (size, relay) = (self.stage.sizes.burst, Sink::start(self.stage, Channel::Mail)?);
        let database = self.cluster.create_database(ORIGINAL)?;
        let settings = Settings { database, ..Settings::between(self.source.url(), &relay) };
        let (mut node, api) = lasthop::start(self.stage, &settings).await?;
        api.enrol(0..size, &relay).await?;
        let some = shuffled(0..size.div_ceil(10));
        let events = self.source.approvals(node.address, &some, FIRST_REVISION)?;
        let taken = Load::connect(&[node.address]).await?.burst(&events).await;
        relay.wait_for(&taken, LOST_AFTER).await;
        node.stop().await?;
        self.cluster.query(ORIGINAL, POSTPONE_CHECKS).map(drop)
    }

    /// The runs share the nodes, and each brings a later revision for every watch.
    async fn bursts(&mut self, layout: Layout, name: &str) -> Result<Vec<Run>> {
        let Self { stage, cluster, source, means } = self;
        cluster.copy_database(ORIGINAL, name)?;
        cluster.catch_up(name)?;
        let proxy = distance::before(cluster.address, ROUND_TRIP)?;
        let (server, node_count, share) = match layout {
            Layout::Near => (cluster.address, 1, None),
            Layout::Far => (proxy.address, 1, None),
            Layout::Held(nodes) => (cluster.address, nodes, Some(SHARE_OF_A_CORE)),
        };
        let (relay, database) = (Sink::start(stage, Channel::Mail)?, cluster::url(server, name));
        let mut settings = Settings { database, ..Settings::between(source.url(), &relay) };
        let mut nodes = Vec::new();
        for _ in 0..node_count {
            nodes.push(lasthop::start(stage, &settings).await?.0);
            settings.public_address = Some(nodes[0].address);
        }
        let nodes = Vec::from_iter(&nodes);
        let throttles =
            Vec::from_iter(nodes.iter().filter_map(|it| Some(Throttle::hold(it, share?))));
        if let Some(throttle) = throttles.first() {
            *means = throttle.means();
        }

        let (size, mut runs) = (stage.sizes.burst, Vec::new());
        let what = format!("lasthop on PostgreSQL ({layout})");
        for run in 1..=stage.sizes.runs {
            let events =
                source.approvals(nodes[0].address, &shuffled(0..size), FIRST_REVISION + run)?;
            let before = cluster.work(name)?;
            let burst = Burst::measure(&what, (&nodes, &[]), &relay, &events).await?;
            let after = cluster.work(name)?;
            let each = |of: fn(&Work) -> f64| (of(&after) - of(&before)) / size as f64;
            let per_delivery = Work {
                statements: each(|it| it.statements),
                commits: each(|it| it.commits),
                executing_ms: each(|it| it.executing_ms),
                cpu_ms: each(|it| it.cpu_ms),
            };
            runs.push(Run { burst, per_delivery });
        }
        Ok(runs)
    }

    fn print(&self, results: &[(Layout, Vec<Run>)]) -> Result<()> {
        let method = format!(
            "A burst of {} mails over {CONNECTIONS} connections to each node, with no check due, on \
             PostgreSQL {} with its defaults and on the same cores. For a server that is away, a \
             proxy makes each round trip longer. A node is held to {SHARE_OF_A_CORE} of a core by \
             {}. Statements are all that pg_stat_statements counts meanwhile, with BEGIN and COMMIT. \
             Their time has waits for locks, but no planning and no flush. Deadlocks: {}.",
            count(self.stage.sizes.burst),
            self.cluster.version()?,
            self.means,
            self.cluster.deadlocks()?
        );
        let figures: [(&str, Figure); 9] = [
            ("deliveries/s", |it| it.burst.rate),
            ("lasthop: CPU ms each", |it| it.burst.cpu_ms),
            ("lasthop: % of a core", |it| it.burst.rate * it.burst.cpu_ms / 10.0),
            ("statements each", |it| it.per_delivery.statements),
            ("of those, COMMIT", |it| it.per_delivery.commits),
            ("their ms each", |it| it.per_delivery.executing_ms),
            ("server: CPU ms each", |it| it.per_delivery.cpu_ms),
            ("lost", |it| it.burst.lost as f64),
            ("repeated", |it| it.burst.repeated as f64),
        ];
        let row = |(layout, runs): &(Layout, Vec<Run>)| {
            [layout.to_string()]
                .into_iter()
                .chain(figures.map(|(_, of)| spread(runs, of)))
                .collect()
        };
        let columns = [&["nodes"], &figures.map(|(column, _)| column)[..]].concat();
        table("PostgreSQL", &method, &columns, results.iter().map(row).collect());
        Ok(())
    }
}

type Figure = fn(&Run) -> f64;
