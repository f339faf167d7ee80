//! One event that very many people watch: how soon it is acknowledged, and whom it holds up.

use std::{cell::Cell, time::Duration};

use anyhow::Result;
use serde_json::json;
use tokio::time::sleep;

use crate::{
    http::Connection,
    load::{self, Event, Taken},
    process::Process,
    programs::{
        api::Api,
        cluster::Cluster,
        lasthop::{self, DATABASE_FILE, Settings},
    },
    report::{Bound, Report, count, figure, milliseconds, percentile, table},
    rows::{self, Copying},
    sinks::{Channel, LOST_AFTER, Sink},
    source::{FIRST_REVISION, Source},
    stage::Stage,
};

const DATABASE: &str = "fan_out";
const BETWEEN_WRITES: Duration = Duration::from_millis(10);

const PERSON: (&str, &str) = ("person_id", "'sample-' || n");
/// Every copy keeps the subscription of its original.
const TABLES: [Copying; 3] = [
    ("people", &[("id", PERSON.1), ("handle", "sample_id('p', n)")]),
    (
        "contacts",
        &[
            ("id", "sample_id('con', n)"),
            PERSON,
            ("identity", "sample_digits('contact', n, length(t.identity))"),
            ("address", "replace(t.address, '-0@', '-' || n || '@')"),
        ],
    ),
    ("watches", &[("id", "sample_id('wat', n)"), PERSON]),
];

struct Audience {
    watches: usize,
    process: Process,
    api: Api,
    source: Source,
    relay: Sink,
    /// That of one more person, who watches another application.
    _push_service: Sink,
}

pub async fn run(stage: &Stage, report: &Report) -> Result<()> {
    let mut rows = vec![Audience::gather(stage, None).await?.tell("SQLite", report).await?];
    if let Some(cluster) = Cluster::start(stage)? {
        rows.push(Audience::gather(stage, Some(&cluster)).await?.tell("PostgreSQL", report).await?);
    }
    let method = format!(
        "Once on each engine: one event for {} watches, each with a mail of its own. Until the last \
         has arrived, another caller writes with pauses of {BETWEEN_WRITES:?}. In turn it adds a \
         person, changes one of those who watch, and sends an event for another watch.",
        count(stage.sizes.watches / 10)
    );
    let columns = [
        "engine",
        "ms to acknowledge",
        "other writes",
        "their ms: median",
        "most",
        "deliveries/s",
        "MiB at peak",
        "lost",
        "repeated",
    ];
    table("One event for many", &method, &columns, rows);
    Ok(())
}

impl Audience {
    async fn gather(stage: &Stage, cluster: Option<&Cluster>) -> Result<Self> {
        let watches = stage.sizes.watches / 10;
        let (source, relay) = (Source::start()?, Sink::start(stage, Channel::Mail)?);
        let mut settings = Settings::between(source.url(), &relay);
        if let Some(cluster) = cluster {
            settings.database = cluster.create_database(DATABASE)?;
        }
        let (mut process, api) = lasthop::start(stage, &settings).await?;
        api.enrol(0..1, &relay).await?;
        process.stop().await?;
        match cluster {
            Some(cluster) => {
                rows::multiply_on_postgres(cluster, DATABASE, &TABLES, watches - 1)?;
                cluster.catch_up(DATABASE)?;
            }
            None => rows::edit(&process.folder().join(DATABASE_FILE), |database| {
                rows::multiply(database, &TABLES, watches - 1)
            })?,
        }
        process.resume().await?;
        let push_service = Sink::start(stage, Channel::Push)?;
        api.enrol(watches..watches + 1, &push_service).await?;
        process.usage().settle().await?;
        Ok(Self { watches, process, api, source, relay, _push_service: push_service })
    }

    /// Gives its row.
    async fn tell(&self, engine: &str, report: &Report) -> Result<Vec<String>> {
        let (usage, address) = (self.process.usage(), self.process.address);
        let event = self.source.approvals(address, &[0], FIRST_REVISION)?.remove(0);
        let (mut connection, is_over) = (Connection::open(address).await?, Cell::new(false));
        usage.forget_peak()?;
        eprintln!("one event for many starts: {engine}, pid {}", usage.pid);
        let telling = async {
            let taken = load::send_one(&mut connection, &event).await?;
            let all = Vec::from_iter((0..self.watches).map(|number| Taken { number, ..taken }));
            let arrived = self.relay.wait_for(&all, LOST_AFTER).await;
            is_over.set(true);
            Ok((taken, arrived))
        };
        let ((taken, arrived), waits_ms) = tokio::try_join!(telling, self.write_until(&is_over))?;

        let acknowledged_ms = milliseconds(taken.answered_at - taken.sent_at);
        let (longest_ms, lost) = (percentile(&waits_ms, 100), self.watches - arrived);
        let what = format!("one event for {} watches on {engine}", count(self.watches));
        report.note_loss(&what, lost);
        report.goal(format!("{what}: ms to acknowledge"), acknowledged_ms, Bound::AtMost(100.0));
        report.goal(
            format!("{what}: ms for the slowest other write"),
            longest_ms,
            Bound::AtMost(250.0),
        );
        let figures = [
            acknowledged_ms,
            waits_ms.len() as f64,
            percentile(&waits_ms, 50),
            longest_ms,
            arrived as f64 / (self.relay.last_arrival()? - taken.sent_at).as_secs_f64(),
            usage.peak_mib()?,
            lost as f64,
            self.relay.repeats() as f64,
        ];
        Ok([engine.to_owned()].into_iter().chain(figures.map(figure)).collect())
    }

    /// Gives the milliseconds that each write took.
    async fn write_until(&self, is_over: &Cell<bool>) -> Result<Vec<f64>> {
        let address = self.process.address;
        let (mut connection, mut waits_ms) = (Connection::open(address).await?, Vec::new());
        let put = |number| Event {
            number,
            request: self
                .api
                .request(&format!("PUT /v1/people/sample-{number}"), &json!({"locale": "en"})),
        };
        for round in (0..).take_while(|&round| round == 0 || !is_over.get()) {
            let event = self.source.approvals(address, &[self.watches], FIRST_REVISION + round)?;
            let changes = [self.watches + round, fastrand::usize(1..self.watches)].map(put);
            for write in changes.iter().chain(&event) {
                let taken = load::send_one(&mut connection, write).await?;
                waits_ms.push(milliseconds(taken.answered_at - taken.sent_at));
                sleep(BETWEEN_WRITES).await;
            }
        }
        Ok(waits_ms)
    }
}
