//! A copy of the database alone gives no token away.

use std::{fs, path::PathBuf};

use jiff::SignedDuration;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::{
    credentials::{put_token, watch_with},
    support::*,
};

const KEY: &str = "a sample key that is long enough to be one";
const SETTING: &str = "token_key = 'a sample key that is long enough to be one'\npush.contact";

fn key_file(watcher: &Watcher) -> PathBuf {
    watcher.folder.path().join("lasthop-token.key")
}

async fn watched(mode: Mode) -> (Source, Watcher, String) {
    let source = Source::start().await;
    let watcher = source.watcher_in(mode, "default").await;
    let watch = text(&watch_with(&watcher, "ada", "sample-own").await.ok()["id"]);
    (source, watcher, watch)
}

/// Starts the watcher, which must then poll with the watch's token.
async fn assert_token_is_read(source: &Source, watcher: &mut Watcher) {
    let before = source.requests("events/poll").await.len();
    watcher.resume().await;
    source.call("events/poll", before + 1).await;
    let poll = source.requests("events/poll").await.remove(before);
    assert_eq!(poll.headers["authorization"], "Bearer sample-own");
    watcher.stop().await;
}

/// Version 0.1 kept a key in this row, and encrypted with it as with a `token_key`.
async fn store_key_as_first_released(watcher: &Watcher) {
    let insert = |key: String| {
        format!("DELETE FROM keys WHERE name = 'tokens'; INSERT INTO keys VALUES ('tokens', {key})")
    };
    if watcher.database.starts_with("sqlite") {
        return watcher.sqlite().execute_batch(&insert(format!("CAST('{KEY}' AS BLOB)"))).unwrap();
    }
    let mut connection = PgConnection::connect(&watcher.database).await.unwrap();
    let statements = AssertSqlSafe(insert(format!("'{KEY}'")));
    sqlx::raw_sql(statements).execute(&mut connection).await.unwrap();
}

async fn holds_the_key(watcher: &Watcher) -> bool {
    if watcher.database.starts_with("sqlite") {
        return watcher.stores(KEY).await;
    }
    let mut connection = PgConnection::connect(&watcher.database).await.unwrap();
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM keys WHERE name = 'tokens')");
    query.fetch_one(&mut connection).await.unwrap()
}

#[tokio::test]
async fn with_no_token_key_the_key_is_in_a_private_file_and_one_can_be_set_later() {
    let (source, mut watcher, _) = watched(Mode::InProcess).await;
    watcher.stop().await;
    let key = fs::read_to_string(key_file(&watcher)).unwrap();
    assert!(!watcher.stores(key.trim()).await);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(key_file(&watcher)).unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_token_is_read(&source, &mut watcher).await;

    watcher.edit_config("push.contact", SETTING);
    assert_token_is_read(&source, &mut watcher).await;

    fs::remove_file(key_file(&watcher)).unwrap();
    assert_token_is_read(&source, &mut watcher).await;
    assert!(!key_file(&watcher).exists());
}

#[tokio::test]
async fn the_key_that_the_first_release_stored_is_removed_and_its_tokens_are_kept() {
    for setting in ["push.contact".into(), SETTING.replace("a sample", "another sample")] {
        let source = Source::start().await;
        let mut watcher = source.watcher("default").await;
        watcher.reconfigure("push.contact", SETTING).await;
        watch_with(&watcher, "ada", "sample-own").await.ok();
        watcher.stop().await;
        drop(fs::remove_file(key_file(&watcher)));
        store_key_as_first_released(&watcher).await;
        watcher.edit_config(SETTING, &setting);

        // It may be run by another user, who must not come to own the file.
        assert!(watcher.cli(&["watch", "list", "--person", "ada"]).await.succeeded);
        assert!(holds_the_key(&watcher).await && !key_file(&watcher).exists());

        watcher.resume().await;
        assert!(!holds_the_key(&watcher).await);
        watcher.stop().await;
        assert_token_is_read(&source, &mut watcher).await;
    }
}

#[tokio::test]
async fn without_its_key_the_watcher_starts_and_names_the_watches_that_need_a_new_token() {
    let (_source, mut watcher, watch) = watched(Mode::Process).await;
    watcher.stop().await;
    fs::remove_file(key_file(&watcher)).unwrap();

    watcher.resume().await;

    let shut = watcher.until(&watch, |watch| watch["reason"].is_string()).await;
    assert_mentions(&shut["reason"], "token_key");
    assert_mentions(&shut["reason"], "replace the watch's token");
    let log = watcher.log();
    assert!(log.lines().any(|line| line.contains("ERROR") && line.contains(&watch)), "{log}");
    put_token(&watcher, &watch, "sample-own").await.ok();
    watcher.until(&watch, |watch| watch["reason"].is_null()).await;
}

#[tokio::test]
async fn a_lost_key_file_alarms_nobody_for_two_days() {
    let (source, mut watcher, watch) = watched(Mode::InProcess).await;
    fs::remove_file(key_file(&watcher)).unwrap();
    watcher.restart().await;
    watcher.until(&watch, |watch| watch["reason"].is_string()).await;
    let lost_at = source.clock.now();

    eventually("the warning", async || {
        source.clock.advance(SignedDuration::from_mins(30));
        watcher.show(&watch).await["notices"].get(0).map(drop)
    })
    .await;

    assert!(source.clock.now() >= lost_at + SignedDuration::from_hours(47));
}

#[tokio::test]
async fn putting_the_key_file_back_mends_old_tokens_and_keeps_those_stored_meanwhile() {
    let (source, mut watcher, old) = watched(Mode::InProcess).await;
    let key = fs::read(key_file(&watcher)).unwrap();
    fs::remove_file(key_file(&watcher)).unwrap();
    watcher.restart().await;
    watcher.until(&old, |watch| watch["reason"].is_string()).await;
    watcher.add_email("ben", "sample.neighbour@example.org").await;
    watch_with(&watcher, "ben", "sample-meanwhile").await.ok();
    watcher.stop().await;
    let before = source.requests("events/poll").await.len();

    fs::write(key_file(&watcher), key).unwrap();
    watcher.resume().await;

    watcher.until(&old, |watch| watch["reason"].is_null()).await;
    eventually("a poll with the newer token", async || {
        let polls = source.requests("events/poll").await;
        let mut tokens = polls[before..].iter().map(|poll| &poll.headers["authorization"]);
        tokens.any(|token| token == "Bearer sample-meanwhile").then_some(())
    })
    .await;
}

async fn check_finds_another_key(node: &Service) -> bool {
    let report = node.cli(&["check"]).await;
    let mut lines = report.stdout.lines();
    lines.any(|line| line.starts_with("FAILED") && line.contains("serving with another key"))
}

#[tokio::test]
async fn nodes_with_different_keys_fail_the_check_for_as_long_as_both_serve() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let _with_the_same_file = watcher.another_node().await;
    assert!(!check_finds_another_key(&watcher).await);
    let mut other = watcher.another_node().await;

    other.reconfigure("push.contact", SETTING).await;

    watcher.clock.advance(SignedDuration::from_secs(5));
    for node in [&*watcher, &other] {
        eventually("a failure", async || check_finds_another_key(node).await.then_some(())).await;
    }
    other.stop().await;
    assert!(!check_finds_another_key(&watcher).await);
}

#[tokio::test]
async fn each_node_logs_that_its_key_is_not_that_of_the_other() {
    let watcher = Watcher::alone(Mode::Process).await;
    fs::remove_file(key_file(&watcher)).unwrap();

    let _with_its_own = watcher.another_node().await;

    let both_have = || watcher.log().matches("nodes must share one key").count() >= 2;
    eventually("two errors", async || both_have().then_some(())).await;
}

#[tokio::test]
async fn a_key_file_that_cannot_be_used_is_left_alone_and_only_tokens_are_refused() {
    let source = Source::start().await;
    let mut watcher = source.watcher("default").await;
    fs::write(key_file(&watcher), "short").unwrap();

    watcher.restart().await;

    watch_with(&watcher, "ada", "sample-own").await.is_problem(422, "token_key");
    source.watch(&watcher, "ada").await;
    assert_eq!(fs::read_to_string(key_file(&watcher)).unwrap(), "short");
}
