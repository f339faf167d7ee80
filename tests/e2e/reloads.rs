//! The config, its profiles and its `mcp_servers` change while the watcher runs.

use std::fs;

use crate::support::{polling::*, *};

async fn until_logged(watcher: &Watcher, words: &str, times: usize) {
    eventually(words, async || (watcher.log().matches(words).count() >= times).then_some(())).await;
}

async fn source_names(watcher: &Watcher) -> Value {
    each(&watcher.get("/v1/sources").await.ok()["sources"], "/name")
}

#[tokio::test]
async fn a_source_that_is_added_can_be_watched_at_once() {
    let (watcher, source) = (Watcher::alone(Mode::Process).await, Source::start().await);
    source.script().tool_result = in_text("open");

    watcher.edit_config(
        "[sources.source]",
        &format!("[sources.new]\nurl = '{}'\n[sources.source]", source.url()),
    );
    let added = watcher.cli(&["watch", "add", "new", "--person", "ada", "--tool", "status"]).await;

    assert!(added.succeeded && !added.stderr.contains("warning"), "{added:?}");
    watcher.until_state(added.stdout.trim(), "active").await;
    assert!(!watcher.log().contains("a check failed"));
}

#[tokio::test]
async fn a_faulty_config_is_reported_once_and_the_running_one_stays() {
    let watcher = Watcher::alone(Mode::Process).await;

    watcher.edit_config("[sources.source]", "[sources.renamed]\nconcurrency = 'many'");
    until_logged(&watcher, "sources.renamed.concurrency: invalid type", 1).await;
    assert_eq!(source_names(&watcher).await, json!(["source"]));
    watcher.tell("ada", "Sample").await;
    watcher.relay.expect::<1>().await;

    watcher.edit_config("'many'", "2");
    until_logged(&watcher, "the config is reloaded", 1).await;
    assert_eq!(source_names(&watcher).await, json!(["renamed"]));
    assert_eq!(watcher.log().matches("the running one stays").count(), 1);
}

#[tokio::test]
async fn a_key_that_needs_a_restart_says_so_and_the_others_apply() {
    let (watcher, relay) = (Watcher::alone(Mode::Process).await, Relay::start().await);
    let config = fs::read_to_string(watcher.config()).unwrap();
    let config = config.replace(&watcher.address.to_string(), &spare_address().to_string());

    fs::write(
        watcher.config(),
        config.replace(&watcher.relay.address.to_string(), &relay.address.to_string()),
    )
    .unwrap();

    until_logged(&watcher, "the config is reloaded", 1).await;
    assert_mentions(watcher.log(), "listen has changed, which needs a restart");
    watcher.tell("ada", "Sample").await;
    assert!(relay.nth(0).await.link("/manage/").starts_with(&watcher.url("/")));
}

#[tokio::test]
async fn sighup_reads_a_secrets_file_again_and_a_failing_watch_is_tried_at_once() {
    let source = Source::start().await;
    source.script().tool_result = in_text("open");
    source.script().good_token = "right";
    source.script().http_refusal = Some(wiremock::ResponseTemplate::new(401));
    let mut watcher = source.watcher_with(Mode::Process, "token = 'right'").await;
    let secret = watcher.folder.path().join("secret");
    fs::write(&secret, "wrong").unwrap();
    watcher.reconfigure("'right'", "{ file = 'secret' }").await;
    let watch = text(&watcher.post_watch(json!({"tool": "status"})).await.ok()["id"]);
    execute(&watcher.open_database().await, &["UPDATE subscriptions SET failures = 100"]).await;
    until_count(
        &watcher.open_database().await,
        "SELECT COUNT(*) AS slow FROM subscriptions WHERE failures = 101",
        1,
    )
    .await;

    fs::write(&secret, "right").unwrap();
    watcher.signal("HUP").await;

    watcher.until_state(&watch, "active").await;
}

#[tokio::test]
async fn a_changed_profile_words_the_next_notice() {
    let mut watcher = Watcher::alone(Mode::Process).await;
    let folder = watcher.folder.path().join("profiles");
    fs::create_dir(&folder).unwrap();
    watcher.reconfigure("email =", "profiles = 'profiles'\nemail =").await;

    fs::create_dir(folder.join("direct")).unwrap();
    fs::write(folder.join("direct/en.ftl"), "direct =\n    .subject = Ours: { $title }\n").unwrap();

    until_logged(&watcher, "the config is reloaded", 1).await;
    watcher.tell("ada", "Sample").await;
    assert_eq!(watcher.relay.nth(0).await.subject, "Ours: Sample");
}

#[tokio::test]
async fn a_file_of_servers_is_followed_and_half_of_one_changes_nothing() {
    let (mut watcher, source) = (Watcher::alone(Mode::Process).await, Source::start().await);
    let file = watcher.folder.path().join("servers.json");
    watcher.reconfigure("email =", "mcp_servers = ['servers.json']\nemail =").await;
    assert_mentions(watcher.log(), "servers.json cannot be used: cannot read it");
    let entry = json!({"url": source.url(), "headers": {"X-API-Key": "sample-secret"}});

    fs::write(&file, json!({"mcpServers": {"builds": entry}}).to_string()).unwrap();
    until_logged(&watcher, "the config is reloaded", 1).await;
    fs::write(&file, r#"{"mcpServers": {"builds": "#).unwrap();
    until_logged(&watcher, "servers.json cannot be used: it is not JSON, at line 1", 1).await;
    watcher.edit_config("[sources.source]", "[sources.renamed]");
    until_logged(&watcher, "the config is reloaded", 3).await;

    let names = source_names(&watcher).await;
    assert_eq!(names.as_array().unwrap()[..2], ["builds", "renamed"]);
    assert_eq!(source.requests("tools/list").await[0].headers["x-api-key"], "sample-secret");
    assert!(!watcher.log().contains("sample-secret") && !watcher.stores("sample-secret").await);
}

#[tokio::test]
async fn reloads_in_the_middle_of_a_backlog_lose_and_repeat_nothing() {
    const NOTICES: usize = 60;
    let watcher = Watcher::alone(Mode::Process).await;

    for number in 0..NOTICES {
        watcher.tell("ada", &format!("Sample {number}")).await;
        if number % 10 == 0 {
            watcher.signal("HUP").await;
        }
    }

    until_count(
        &watcher.open_database().await,
        "SELECT COUNT(*) AS sent FROM deliveries WHERE state = 'sent'",
        NOTICES as i64,
    )
    .await;
    until_logged(&watcher, "the config is reloaded", 2).await;
    assert_eq!(watcher.relay.count(), NOTICES);
}

#[tokio::test]
async fn a_channel_without_its_table_is_off() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.reconfigure("push.contact", "# push.contact").await;

    watcher
        .add_contact("ada", Browser::new().await.contact())
        .await
        .is_problem(422, "no [push] table");
    let link = watcher.post("/v1/people/ada/signup-link", json!({})).await.ok();
    Page::open(&text(&link["url"])).await.says(200, "id=\"email\"").lacks("push-form");
}
