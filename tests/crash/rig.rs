//! The services and all that they depend on, and the ways to break them.

use std::{
    fs,
    ops::Range,
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::{Arc, Mutex, atomic::Ordering},
    time::Duration,
};

use tempfile::TempDir;
use tokio::time::sleep;

use crate::{arrivals::Arrivals, relay, services::Services, support::*};

/// How long a victim stays down. The least is for its last messages to arrive.
const DOWN_FOR_MS: Range<u64> = 50..1000;

pub struct Rig {
    pub office: Office,
    pub watcher: Watcher,
    /// A second office and a second watcher, on PostgreSQL.
    others: Vec<Service>,
    pub to_offices: Valve,
    pub to_watchers: Valve,
    pub to_services: Valve,
    to_relay: Valve,
    pub arrivals: Arc<Mutex<Arrivals>>,
    pub services: Arc<Services>,
    outages: Outages,
    postgres: Option<Postgres>,
}

#[derive(Clone, Copy, Default)]
struct Outages {
    relay_is_down: bool,
    services_are_down: bool,
    services_are_overloaded: bool,
}

impl Rig {
    pub async fn start(on_postgres: bool) -> Self {
        let postgres = on_postgres.then(Postgres::start);
        let office = Office::start_with(Mode::Process, "").await;
        let mut others = Vec::new();
        if on_postgres {
            others.push(office.another_node().await);
        }
        let mut watcher = Watcher::beside(&office, Mode::Process).await;
        if on_postgres {
            others.push(watcher.another_node().await);
        }
        let address_of = |index: usize| others.get(index).map(|node| node.address);
        let to_offices = Valve::before([office.address].into_iter().chain(address_of(0))).await;
        let to_watchers = Valve::before([watcher.address].into_iter().chain(address_of(1))).await;

        let arrivals = Arc::<Mutex<Arrivals>>::default();
        let to_relay = Valve::before([relay::start(arrivals.clone()).await]).await;

        let (services, address) = Services::start(arrivals.clone()).await;
        let (to_services, outages) = (Valve::before([address]).await, Outages::default());

        let (office_url, watcher_url) = (office.url(""), watcher.url(""));
        let usual_relay = watcher.relay.address.to_string();
        for node in [&mut *watcher].into_iter().chain(others.get_mut(1)) {
            node.edit_config(&office_url, &format!("http://{}", to_offices.address));
            node.edit_config(
                "push.contact",
                &format!("{}\npush.contact", services.tables(to_services.address)),
            );
            node.edit_config(&usual_relay, &to_relay.address.to_string());
            node.reconfigure(&watcher_url, &format!("http://{}", to_watchers.address)).await;
        }
        Self {
            office,
            watcher,
            others,
            to_offices,
            to_watchers,
            to_services,
            to_relay,
            arrivals,
            services,
            outages,
            postgres,
        }
    }

    /// One kill -9, and the outages that this round has. Says what it did.
    pub async fn strike(&mut self, round: usize, crash_the_database: bool) -> String {
        let outages = Outages {
            relay_is_down: matches!(round % 6, 1 | 2),
            services_are_down: round % 6 == 2,
            services_are_overloaded: round % 6 == 4,
        };
        self.set(outages).await;

        let mut nodes = vec![&mut *self.office, &mut *self.watcher];
        nodes.extend(&mut self.others);
        let victim = fastrand::usize(..nodes.len());
        let mut told = format!("killed {} {}", ["office", "watcher"][victim % 2], victim / 2 + 1);
        for (is_so, what) in [
            (outages.relay_is_down, "; the relay is down"),
            (outages.services_are_down, "; the other services are down"),
            (outages.services_are_overloaded, "; the other services answer 503"),
        ] {
            told.extend(is_so.then_some(what));
        }
        nodes[victim].stop().await;
        sleep(Duration::from_millis(fastrand::u64(DOWN_FOR_MS))).await;
        self.services.read_what_commands_wrote();
        self.arrivals.lock().unwrap().note_fault(&told);
        nodes[victim].resume().await;

        if let Some(postgres) = self.postgres.as_ref().filter(|_| crash_the_database) {
            postgres.crash_and_return(&self.arrivals).await;
            told += "; PostgreSQL crashed and is back";
        }
        told
    }

    /// PostgreSQL ends one by failing a transaction, which is then tried again.
    pub fn deadlocks(&self) -> Option<usize> {
        let log = fs::read(self.postgres.as_ref()?.folder.path().join("cluster/log")).unwrap();
        Some(String::from_utf8_lossy(&log).matches("deadlock detected").count())
    }

    pub async fn mend(&mut self) {
        self.set(Outages::default()).await;
    }

    async fn set(&mut self, outages: Outages) {
        let before = std::mem::replace(&mut self.outages, outages);
        match (before.relay_is_down, outages.relay_is_down) {
            (false, true) => self.to_relay.stop().await,
            (true, false) => self.to_relay.resume().await,
            _ => {}
        }
        match (before.services_are_down, outages.services_are_down) {
            (false, true) => self.to_services.stop().await,
            (true, false) => self.to_services.resume().await,
            _ => {}
        }
        self.services.is_overloaded.store(outages.services_are_overloaded, Ordering::Relaxed);
    }
}

struct Postgres {
    folder: TempDir,
    port: String,
}

impl Postgres {
    fn start() -> Self {
        let postgres =
            Self { folder: tempfile::tempdir().unwrap(), port: spare_address().port().to_string() };
        fs::set_permissions(postgres.folder.path(), PermissionsExt::from_mode(0o711)).unwrap();
        assert!(postgres.script("start").arg(&postgres.port).status().unwrap().success());
        let url = format!("postgres://lasthop@127.0.0.1:{}/postgres", postgres.port);
        service::POSTGRES.set(url).unwrap();
        postgres
    }

    fn script(&self, action: &str) -> Command {
        let mut command =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/postgres"));
        command.arg(action).arg(self.folder.path().join("cluster"));
        command
    }

    async fn crash_and_return(&self, arrivals: &Mutex<Arrivals>) {
        let run = async |command| tokio::process::Command::from(command).status().await.unwrap();
        assert!(run(self.script("stop")).await.success());
        sleep(Duration::from_secs(3)).await;
        arrivals.lock().unwrap().note_fault("PostgreSQL crashed");
        let mut start = self.script("start");
        start.arg(&self.port);
        assert!(run(start).await.success());
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.script("stop").status();
    }
}
