//! What the real programs tell systemd, on a notify socket of the test's own.

#![cfg(unix)]

use std::{
    fs::{self, File},
    os::unix::fs::MetadataExt,
    time::Duration,
};

use lasthop_db::sql;
use reqwest::Method;
use tokio::net::UnixDatagram;

use crate::support::*;

struct Systemd(UnixDatagram);

impl Systemd {
    /// Gives what was said before `wanted`.
    async fn hear(&self, wanted: &str) -> Vec<String> {
        let (mut before, mut buffer) = (Vec::new(), [0; 1024]);
        loop {
            let heard = tokio::time::timeout(Duration::from_secs(60), self.0.recv(&mut buffer));
            let length = heard.await.expect(wanted).unwrap();
            match String::from_utf8_lossy(&buffer[..length]).into_owned() {
                said if said.contains(wanted) => return before,
                said => before.push(said),
            }
        }
    }
}

async fn is_watched_over(service: &mut Service) {
    service.stop().await;
    let [socket, log] = ["notify", "journal"].map(|name| service.folder.path().join(name));
    let (systemd, journal) =
        (Systemd(UnixDatagram::bind(&socket).unwrap()), File::create(&log).unwrap());
    let stream = journal.metadata().map(|it| format!("{}:{}", it.dev(), it.ino())).unwrap();
    let mut serve = service.command(&["serve"]);
    serve.env("NOTIFY_SOCKET", socket).env("WATCHDOG_USEC", "400000").env("JOURNAL_STREAM", stream);
    // `exec` keeps the shell's process id, which systemd would name in this variable.
    let inner = serve.as_std();
    let mut shell = tokio::process::Command::new("sh");
    shell
        .args(["-c", r#"WATCHDOG_PID=$$ exec "$@""#, "sh"])
        .arg(inner.get_program())
        .args(inner.get_args());
    shell.envs(inner.get_envs().map(|(name, value)| (name, value.unwrap())));
    let mut process = shell.stderr(journal).kill_on_drop(true).spawn().unwrap();
    let readiness = async || send(request(Method::GET, service.url("/readyz"))).await;

    assert_eq!(systemd.hear("READY=1").await, [""; 0]);
    assert_eq!(readiness().await.status, 200);
    systemd.hear("WATCHDOG=1").await;

    let database = service.open_database().await;
    let lock = database.write().await.unwrap();
    sql("UPDATE upkeep SET value = value WHERE name = 'probes'").execute(&lock).await.unwrap();
    while systemd.0.try_recv(&mut [0; 1024]).is_ok() {}
    // PostgreSQL takes the lock from a holder who is idle.
    let keep_it = async {
        loop {
            sql("SELECT 1").exists(&lock).await.unwrap();
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    let (fed_while_stuck, not_ready) = tokio::select! {
        seen = async { tokio::join!(systemd.hear("STATUS=the database gave no turn"), readiness()) } => seen,
        () = keep_it => unreachable!(),
    };
    assert!(fed_while_stuck.len() <= 1, "only one may have been on its way: {fed_while_stuck:?}");
    not_ready.is_problem(503, "no turn to write");
    drop(lock);
    systemd.hear("WATCHDOG=1").await;

    let ending = format!("kill -TERM {}", process.id().unwrap());
    assert!(run("sh", service.folder.path(), &["-c", &ending]).await.succeeded);
    systemd.hear("STOPPING=1").await;
    assert!(process.wait().await.unwrap().success());
    let log = fs::read_to_string(log).unwrap();
    assert!(log.starts_with("<6>the ") && log.contains("\n<3>not feeding the watchdog"), "{log}");
}

#[tokio::test]
async fn the_watcher_feeds_its_watchdog_only_while_its_workers_can_work() {
    is_watched_over(&mut *Watcher::alone(Mode::InProcess).await).await;
}

#[tokio::test]
async fn the_office_feeds_its_watchdog_only_while_its_workers_can_work() {
    is_watched_over(&mut *Office::start().await).await;
}

#[tokio::test]
async fn one_id_follows_a_decision_from_the_office_to_the_send() {
    let office = Office::start_with(Mode::Process, "").await;
    let watcher = Watcher::beside(&office, Mode::Process).await;
    let application = office.application_under_review().await;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.watch_application("ada", &application).await;

    office.approve(&application).await;

    let told = watcher.until_deliveries(&watch, json!([["sent"]])).await;
    let id = format!("event={}", told["notices"][0]["event_id"]);
    for (service, entry) in [
        (&*office, "raised"),
        (&office, "a webhook was acknowledged"),
        (&watcher, "received"),
        (&watcher, "sent"),
    ] {
        eventually(entry, async || service.log().find(&format!("{entry} {id}"))).await;
    }
}
