//! A lasthop with very many active watches, each of which has had one mail.

use std::{fs::File, io};

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::{
    api::Api,
    lasthop::{self, DATABASE_FILE, Settings},
};
use crate::{
    load::{Event, Load},
    process::Process,
    rows::{self, Copying},
    sinks::{Channel, LOST_AFTER, Sink},
    source::{FIRST_REVISION, Source},
    stage::Stage,
};

const PERSON: (&str, &str) = ("person_id", "sample_id('person', n)");
const ARGUMENTS: (&str, &str) =
    ("arguments", "replace(t.arguments, sample_id('app', 0), sample_id('app', n))");
const TABLES: [Copying; 6] = [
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
    (
        "subscriptions",
        &[
            ("id", "sample_id('sub', n)"),
            ("identity", "sample_digits('topic', n, length(t.identity))"),
            ARGUMENTS,
            ("remote_id", "remote_id(sample_id('app', n))"),
        ],
    ),
    (
        "watches",
        &[
            ("id", "sample_id('wat', n)"),
            PERSON,
            ARGUMENTS,
            ("subscription_id", "sample_id('sub', n)"),
        ],
    ),
    (
        "notices",
        &[
            ("id", "t.id + n"),
            PERSON,
            ("watch_id", "sample_id('wat', n)"),
            ("event_id", "sample_id('evt', n)"),
            ("event_hash", "sample_digits('event', n, length(t.event_hash))"),
            ("digest", "sample_digits('digest', n, length(t.digest))"),
            ("data", "replace(t.data, sample_id('app', 0), sample_id('app', n))"),
        ],
    ),
    (
        "deliveries",
        &[
            ("notice_id", "t.notice_id + n"),
            ("contact_id", "sample_id('con', n)"),
            ("thread", "sample_id('wat', n) || '/' || sample_id('con', n)"),
            ("message_id", "sample_digits('message', n, length(t.message_id))"),
        ],
    ),
];

pub struct Crowd {
    pub watches: usize,
    pub process: Process,
    pub api: Api,
    pub source: Source,
    pub relay: Sink,
    revision: usize,
}

impl Crowd {
    /// It is left stopped, with no refresh due for a day.
    pub async fn gather(stage: &Stage, watches: usize) -> Result<Self> {
        let (source, relay) = (Source::start()?, Sink::start(stage, Channel::Mail)?);
        let (process, api) =
            lasthop::start(stage, &Settings::between(source.url(), &relay)).await?;
        api.enrol(0..1, &relay).await?;
        let first = source.approvals(process.address, &[0], FIRST_REVISION)?;
        let taken = Load::connect(&[process.address]).await?.burst(&first).await;
        ensure!(relay.wait_for(&taken, LOST_AFTER).await == 1, "the first mail has not arrived");

        let mut crowd = Self { watches, process, api, source, relay, revision: FIRST_REVISION };
        crowd.process.stop().await?;
        crowd.edit(|database| {
            schedule_refreshes(database, "+1 day")?;
            rows::multiply(database, &TABLES, watches - 1)?;
            let query = "SELECT COUNT(*) FROM deliveries WHERE state = 'sent'";
            let sent: u32 = database.query_row(query, [], |row| row.get(0))?;
            ensure!(sent as usize == watches, "{sent} of {watches} deliveries are finished");
            Ok(())
        })?;
        Ok(crowd)
    }

    /// Some virtual machines take back pages that are not in use, whatever memory is free.
    pub fn read_into_page_cache(&self) -> Result<()> {
        io::copy(&mut File::open(self.process.folder().join(DATABASE_FILE))?, &mut io::sink())?;
        Ok(())
    }

    /// While it is stopped.
    pub fn make_every_refresh_due(&self) -> Result<()> {
        self.edit(|database| schedule_refreshes(database, "-1 hour"))
    }

    /// For that many watches, picked at random.
    pub fn news(&mut self, count: usize) -> Result<Vec<Event>> {
        self.revision += 1;
        let mut numbers = fastrand::choose_multiple(0..self.watches, count);
        fastrand::shuffle(&mut numbers);
        self.source.approvals(self.process.address, &numbers, self.revision)
    }

    fn edit(&self, change: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        rows::edit(&self.process.folder().join(DATABASE_FILE), change)
    }
}

/// `checked_at` too, since a start checks all that were last checked before it.
fn schedule_refreshes(database: &Connection, from_now: &str) -> Result<()> {
    let update = "UPDATE subscriptions
        SET refresh_at = unixepoch('now', ?1) * 1000, checked_at = unixepoch('now', ?1) * 1000";
    database.execute(update, [from_now])?;
    Ok(())
}
