//! The services and all that they depend on, and the ways to break them.

use std::{
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tempfile::TempDir;
use tokio::time::sleep;

use crate::{push_service::PushService, support::*};

pub struct Rig {
    pub office: Office,
    pub watcher: Watcher,
    /// A second office and a second watcher, on PostgreSQL.
    others: Vec<Service>,
    pub to_offices: Valve,
    pub to_watchers: Valve,
    pub to_push_service: Valve,
    push_service: Arc<PushService>,
    outages: Outages,
    postgres: Option<Postgres>,
}

#[derive(Clone, Copy, Default)]
struct Outages {
    relay_is_down: bool,
    push_service_is_down: bool,
    push_service_is_overloaded: bool,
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

        let (office_url, watcher_url) = (office.url(""), watcher.url(""));
        for node in [&mut *watcher].into_iter().chain(others.get_mut(1)) {
            node.edit_config(&office_url, &format!("http://{}", to_offices.address));
            node.reconfigure(&watcher_url, &format!("http://{}", to_watchers.address)).await;
        }
        let (push_service, address) = PushService::start().await;
        let (to_push_service, outages) = (Valve::before([address]).await, Outages::default());
        Self {
            office,
            watcher,
            others,
            to_offices,
            to_watchers,
            to_push_service,
            push_service,
            outages,
            postgres,
        }
    }

    /// One kill -9, and the outages that this round has. Says what it did.
    pub async fn strike(&mut self, round: usize, crash_the_database: bool) -> String {
        let outages = Outages {
            relay_is_down: matches!(round % 6, 1 | 2),
            push_service_is_down: round % 6 == 2,
            push_service_is_overloaded: round % 6 == 4,
        };
        self.set(outages).await;

        let mut nodes = vec![&mut *self.office, &mut *self.watcher];
        nodes.extend(&mut self.others);
        let victim = fastrand::usize(..nodes.len());
        nodes[victim].stop().await;
        sleep(Duration::from_millis(fastrand::u64(..1000))).await;
        nodes[victim].resume().await;

        let mut told = format!("killed {} {}", ["office", "watcher"][victim % 2], victim / 2 + 1);
        if let Some(postgres) = self.postgres.as_ref().filter(|_| crash_the_database) {
            postgres.crash_and_return().await;
            told += "; PostgreSQL crashed and is back";
        }
        for (is_so, what) in [
            (outages.relay_is_down, "; the relay is down"),
            (outages.push_service_is_down, "; the push service is down"),
            (outages.push_service_is_overloaded, "; the push service answers 503"),
        ] {
            told.extend(is_so.then_some(what));
        }
        told
    }

    pub async fn mend(&mut self) {
        self.set(Outages::default()).await;
    }

    async fn set(&mut self, outages: Outages) {
        let before = std::mem::replace(&mut self.outages, outages);
        match (before.relay_is_down, outages.relay_is_down) {
            (false, true) => self.watcher.relay.stop().await,
            (true, false) => self.watcher.relay.resume().await,
            _ => {}
        }
        match (before.push_service_is_down, outages.push_service_is_down) {
            (false, true) => self.to_push_service.stop().await,
            (true, false) => self.to_push_service.resume().await,
            _ => {}
        }
        self.push_service
            .is_overloaded
            .store(outages.push_service_is_overloaded, Ordering::Relaxed);
    }

    /// For each channel, the contact and the id of everything that arrived.
    pub fn arrivals(&self) -> [(&'static str, Vec<(String, String)>); 2] {
        let mails = self.watcher.relay.taken(|mail| (mail.to.clone(), mail.id.clone()));
        [("email", mails), ("push", self.push_service.arrivals.lock().unwrap().clone())]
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
        std::fs::set_permissions(postgres.folder.path(), PermissionsExt::from_mode(0o711)).unwrap();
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

    async fn crash_and_return(&self) {
        let run = async |command| tokio::process::Command::from(command).status().await.unwrap();
        assert!(run(self.script("stop")).await.success());
        sleep(Duration::from_secs(3)).await;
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
