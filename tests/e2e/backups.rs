//! Backing up and restoring: by our commands on SQLite, and by PostgreSQL's own on PostgreSQL.

use std::{
    cell::{Cell, RefCell},
    fs,
    os::unix::fs::PermissionsExt,
    process::Stdio,
};

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use lasthop_db::sql;
use tokio::sync::Mutex;

use crate::support::*;

const SQLITE: &str = "sqlite://data.db";
/// As in docs/backup.md.
const SKIP_NOTICE_IDS: &str = "SELECT setval(pg_get_serial_sequence('notices', 'id'), (extract(epoch FROM now()) * 1e6)::bigint)";

pub struct Backup {
    begun_at: Timestamp,
}

impl Backup {
    pub async fn of(service: &Service) -> Self {
        let begun_at = Timestamp::now();
        match schema_of(service) {
            None => succeed(service.cli(&["backup", "backup"]).await),
            Some(schema) => {
                let arguments = ["--format=custom", "--file=backup", "--schema", schema];
                postgres_tool(service, "pg_dump", &arguments).await;
            }
        }
        Self { begun_at }
    }

    /// Leaves it stopped.
    pub async fn restore_office(&self, office: &mut Office) {
        if put_back(office).await.is_some() {
            succeed(office.cli(&["restored", "--since", &self.begun_at.to_string()]).await);
        }
    }

    async fn restore_watcher(&self, watcher: &mut Watcher) {
        if let Some(schema) = put_back(watcher).await {
            let script = format!("SET search_path = {schema}; {SKIP_NOTICE_IDS}");
            postgres_tool(watcher, "psql", &["--command", &script]).await;
        }
    }
}

/// Gives its schema, if it is on PostgreSQL.
async fn put_back(service: &mut Service) -> Option<String> {
    service.stop().await;
    if schema_of(service).is_some() {
        let arguments = ["--clean", "--if-exists", "--single-transaction", "backup"];
        postgres_tool(service, "pg_restore", &arguments).await;
    } else {
        succeed(service.cli(&["restore", "backup"]).await);
    }
    schema_of(service).map(String::from)
}

fn schema_of(service: &Service) -> Option<&str> {
    Some(service.database.split_once("[search_path]=")?.1)
}

async fn postgres_tool(service: &Service, tool: &str, arguments: &[&str]) {
    // The tests share a database, and pg_dump trips over tables that are dropped under it.
    static TURN: Mutex<()> = Mutex::const_new(());
    let _turn = TURN.lock().await;
    let server = service.database.split('?').next().unwrap();
    succeed(run(tool, service.folder.path(), &[&["--dbname", server], arguments].concat()).await);
}

#[track_caller]
pub fn succeed(output: Output) {
    assert!(output.succeeded, "{output:?}");
}

#[track_caller]
fn fail(output: Output, words: &str) {
    assert!(!output.succeeded, "{output:?}");
    assert_mentions(output.stderr, words);
}

/// Whatever the other tests run on.
async fn move_to_sqlite(service: &mut Service) {
    let before = std::mem::replace(&mut service.database, SQLITE.into());
    service.reconfigure(&before, SQLITE).await;
}

fn files_in(service: &Service, prefix: &str) -> Vec<String> {
    let names = fs::read_dir(service.folder.path()).unwrap().map(|it| it.unwrap().file_name());
    names.map(|it| it.into_string().unwrap()).filter(|it| it.starts_with(prefix)).collect()
}

async fn until_mail_about(watcher: &Watcher, subjects: &[String]) {
    eventually("everything that was acknowledged", async || {
        let taken = watcher.relay.taken(|mail| mail.subject.clone());
        subjects.iter().all(|it| taken.iter().any(|subject| subject.contains(it))).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_watcher_backed_up_under_load_delivers_all_that_it_had_acknowledged() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.stop().await;
    let (acknowledged, is_done) = (RefCell::new(Vec::new()), Cell::new(false));
    let load = join_all((0..4).map(async |host| {
        let mut notices = Vec::new();
        // The last one comes after the backup.
        let mut is_last = false;
        while !is_last {
            is_last = is_done.get();
            let title = format!("Sample {host}/{}.", notices.len());
            notices.push(watcher.tell("ada", &title).await);
            acknowledged.borrow_mut().push(title);
        }
        notices
    }));
    let backing_up = async {
        eventually("some load", async || (acknowledged.borrow().len() >= 20).then_some(())).await;
        let owed = acknowledged.borrow().clone();
        let backup = Backup::of(&watcher).await;
        is_done.set(true);
        (owed, backup)
    };
    let (handed_out, (owed, backup)) = tokio::join!(load, backing_up);

    backup.restore_watcher(&mut watcher).await;
    watcher.clock.advance(SignedDuration::from_hours(1));
    watcher.relay.resume().await;
    watcher.resume().await;

    until_mail_about(&watcher, &owed).await;
    assert_eq!(watcher.get(handed_out[0].last().unwrap()).await.status, 404);
    assert!(!handed_out.concat().contains(&watcher.tell("ada", "A new one").await));
}

#[tokio::test]
async fn an_office_backed_up_under_load_tells_each_decision_that_it_had_acknowledged() {
    let mut office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let (assistant, mut decided) = (office.assistant().await, Vec::new());
    for _ in 0..5 {
        decided.push(assistant.apply_and_pay().await);
        watcher.watch_application("ada", decided.last().unwrap()).await;
    }
    watcher.stop().await;
    join_all(decided.iter().map(|application| office.approve(application))).await;
    let load = async {
        loop {
            office.approve(&assistant.apply_and_pay().await).await;
        }
    };
    let backup = tokio::select! { backup = Backup::of(&office) => backup, never = load => never };

    backup.restore_office(&mut office).await;
    office.resume().await;
    watcher.resume().await;

    until_mail_about(&watcher, &Vec::from_iter(decided.into_iter().map(|it| it.reference))).await;
}

#[tokio::test]
async fn a_restored_watcher_finds_the_decision_again_and_repeats_it_as_the_same_message() {
    let office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let application = office.application_under_review().await;
    let watch = watcher.watch_application("ada", &application).await;
    let (backup, push_key) = (Backup::of(&watcher).await, watcher.get("/v1/push/key").await.ok());
    office.approve(&application).await;
    watcher.until_deliveries(&watch, json!([["sent"]])).await;

    backup.restore_watcher(&mut watcher).await;
    watcher.resume().await;

    let [mail, repeat] = watcher.relay.expect().await;
    assert_eq!(mail.id, repeat.id);
    assert_eq!(watcher.get("/v1/push/key").await.ok(), push_key);
}

async fn poll(office: &Office, application: &Application, cursor: &Value) -> Value {
    let arguments = json!({"application_id": application.id});
    let params = json!({"name": "permit.decision", "arguments": arguments, "cursor": cursor});
    office.rpc(&office.watcher, "events/poll", params).await["result"].take()
}

#[tokio::test]
async fn a_decision_after_each_restore_reaches_a_citizen_whose_watcher_has_seen_later_ones() {
    let mut office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let application = office.application_under_review().await;
    watcher.watch_application("ada", &application).await;
    let backup = Backup::of(&office).await;

    for round in 0..2 {
        // More steps than the restored office will take.
        office.ask_for_a_plan(&application).await;
        watcher.relay.nth(round * 3).await;
        office.assistant().await.file(&application, &["SITE_PLAN"]).await;
        office.ask_for_a_plan(&application).await;
        watcher.relay.nth(round * 3 + 1).await;
        let lost_cursor = poll(&office, &application, &Value::Null).await["cursor"].take();

        backup.restore_office(&mut office).await;
        office.resume().await;
        let detail = format!("Asked after restore {round}.");
        let verdict = json!({"decision": "MORE_INFO", "detail": detail, "needs": ["SITE_PLAN"]});
        office.decide(&application, verdict).await.ok();

        assert_mentions(watcher.relay.nth(round * 3 + 2).await.text, &detail);
        let page = poll(&office, &application, &lost_cursor).await;
        assert_eq!(each(&page["events"], "/data/detail"), json!([detail]));
        office.assistant().await.file(&application, &["SITE_PLAN"]).await;
    }
}

#[tokio::test]
async fn a_restored_office_hands_out_no_reference_again() {
    let mut office = Office::start().await;
    let backup = Backup::of(&office).await;
    let mut references = vec![office.assistant().await.apply().await.reference];

    for _ in 0..2 {
        backup.restore_office(&mut office).await;
        office.clock.advance(SignedDuration::from_mins(1));
        office.resume().await;

        let reference = office.assistant().await.apply().await.reference;
        assert!(!references.contains(&reference), "{reference}");
        references.push(reference);
    }
}

#[tokio::test]
async fn a_backup_that_is_only_pointed_at_and_a_plain_copy_that_is_restored_both_count_as_restores()
{
    let mut office = Office::start().await;
    move_to_sqlite(&mut office).await;
    let folder = office.folder.path().to_owned();
    let is_marked = async |office: &Office| {
        let database = office.open_database().await;
        let found = sql("SELECT * FROM restores").exists(&database).await.unwrap();
        database.close().await;
        found
    };
    succeed(office.cli(&["backup", "backup"]).await);
    office.stop().await;
    assert!(!is_marked(&office).await);
    succeed(run("cp", &folder, &["data.db", "plain"]).await);

    succeed(office.cli(&["restore", "plain"]).await);
    assert!(is_marked(&office).await);

    office.database = "sqlite://backup".into();
    assert!(is_marked(&office).await);
}

#[tokio::test]
async fn a_backup_is_private_overwrites_nothing_and_can_go_through_pipes() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    move_to_sqlite(&mut watcher).await;
    succeed(watcher.cli(&["person", "set", "grace"]).await);
    let file = watcher.folder.path().join("backup");

    succeed(watcher.cli(&["backup", "backup"]).await);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    fail(watcher.cli(&["backup", "backup"]).await, "exists already");
    fail(watcher.cli(&["restore", "backup"]).await, "stop the service first");
    fs::write(&file, watcher.command(&["backup", "-"]).output().await.unwrap().stdout).unwrap();
    watcher.stop().await;
    for name in ["data.db", "data.db-wal"] {
        fs::write(watcher.folder.path().join(name), "wreckage ".repeat(1000)).unwrap();
    }

    let mut restore = watcher.command(&["restore", "-"]);
    restore.stdin(fs::File::open(&file).unwrap()).stdout(Stdio::null());
    assert!(restore.status().await.unwrap().success());

    assert_eq!(files_in(&watcher, "data.db-"), [""; 0]);
    assert_eq!(files_in(&watcher, ".unfinished"), [""; 0]);
    assert_ne!(files_in(&watcher, "data.db.replaced-"), [""; 0]);
    assert!(watcher.stores("grace").await);
}

#[tokio::test]
async fn a_restore_refuses_what_is_damaged_or_another_programs_and_changes_nothing() {
    let mut office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;
    move_to_sqlite(&mut office).await;
    move_to_sqlite(&mut watcher).await;
    succeed(office.cli(&["backup", "backup"]).await);
    succeed(watcher.cli(&["backup", "backup"]).await);
    office.stop().await;
    let [whole, watchers] =
        [&office.folder, &watcher.folder].map(|it| fs::read(it.path().join("backup")).unwrap());

    for (content, words) in [
        (&whole[..whole.len() / 2], "damaged"),
        (&b"Not a database. ".repeat(100)[..], "damaged"),
        (&watchers[..], "not a database of permit-office"),
        (&[][..], "not a database of permit-office"),
    ] {
        fs::write(office.folder.path().join("other"), content).unwrap();
        fail(office.cli(&["restore", "other"]).await, words);
    }

    assert_eq!(files_in(&office, "data.db."), [""; 0]);
    fail(office.cli(&["restored", "--since", "2999-01-01T00:00Z"]).await, "yet to come");
    office.edit_config(SQLITE, "sqlite://missing.db");
    fail(office.cli(&["backup", "new"]).await, "No such file");
    office.edit_config("sqlite://missing.db", &format!("postgres://{}/none", spare_address()));
    fail(office.cli(&["backup", "new"]).await, "use pg_dump");
}

#[tokio::test]
async fn each_program_refuses_a_database_from_a_newer_release() {
    let mut office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;

    for service in [&mut *watcher, &mut *office] {
        service.stop().await;
        let database = service.open_database().await;
        let transaction = database.write().await.unwrap();
        sql("INSERT INTO migrations VALUES (1000)").run(&transaction).await.unwrap();
        transaction.commit().await.unwrap();
        database.close().await;

        fail(service.cli(&["serve"]).await, "use a newer release");
        if schema_of(service).is_none() {
            fail(service.cli(&["restore", "data.db"]).await, "use a newer release");
        }
    }
}
