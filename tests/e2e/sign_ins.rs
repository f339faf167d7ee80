//! A person's sign-in to a source: what it serves, how it lasts, and how it ends.

use std::time::Duration;

use reqwest::Method;

use crate::{
    assistants::{call, key_of},
    support::{polling::*, *},
};

async fn watch(watcher: &Watcher, person: &str, pointer: &str) -> String {
    let wish = on_the_tool(json!({"person": person, "pointer": pointer}));
    text(&watcher.post_watch(wish).await.ok()["id"])
}

async fn signed_in() -> (Tracker, Watcher, String) {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("").await;
    tracker.sign_in(&watcher, "ada").await;
    let watch = watch(&watcher, "ada", "/status").await;
    (tracker, watcher, watch)
}

async fn until_as_time_passes(tracker: &Tracker, what: &str, holds: impl AsyncFn() -> bool) {
    eventually(what, async || {
        tracker.clock.advance(SECOND);
        holds().await.then_some(())
    })
    .await;
}

async fn until_refreshed(tracker: &Tracker, times: usize) {
    eventually("a refresh", async || (tracker.state().grants[0].refreshes == times).then_some(()))
        .await;
}

#[tokio::test]
async fn a_token_is_renewed_on_time_and_only_once_though_the_computer_sleeps_meanwhile() {
    let (tracker, watcher, _) = signed_in().await;
    watch(&watcher, "ada", "/account").await;
    tracker.state().refresh_takes = Duration::from_secs(3);

    tracker.clock.advance(Tracker::TOKEN_LASTS - SECOND * 30);
    until_refreshed(&tracker, 1).await;
    tracker.clock.advance(SECOND * 600);

    let stored = "SELECT MAX(version) AS version FROM grants";
    until_count(&watcher.open_database().await, stored, 1).await;
    assert!(!tracker.state().grants[0].is_revoked);
}

#[tokio::test]
async fn a_watch_waits_for_the_sign_in_and_each_person_sees_with_their_own_account() {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("").await;
    watcher.add_email("bob", "sample.bob@example.org").await;
    let made = watcher.post_watch(on_the_tool(json!({"pointer": "/account"}))).await.ok();
    assert_mentions(&made["warning"], "signed in");
    let (adas, bobs) = (text(&made["id"]), watch(&watcher, "bob", "/account").await);

    tracker.sign_in(&watcher, "ada").await;
    assert_eq!(watcher.until_state(&adas, "active").await["last_value"], "ada");
    assert_eq!(watcher.show(&bobs).await["state"], "pending");
    tracker.state().account = "bob";
    tracker.sign_in(&watcher, "bob").await;

    assert_eq!(watcher.until_state(&bobs, "active").await["last_value"], "bob");
    assert_eq!(tracker.state().registrations[0]["application_type"], "native");
    assert!(!watcher.stores("sample_refresh").await && !watcher.stores("sample_access").await);
    assert_eq!(watcher.relay.count(), 0);
}

#[tokio::test]
async fn two_nodes_with_many_watches_never_use_a_refresh_token_twice() {
    let (tracker, mut watcher, first) = signed_in().await;
    let _node = watcher.another_node().await;
    for number in 0..12 {
        let wish = json!({"pointer": "/status", "ignore": [format!("field_{number}")]});
        watcher.post_watch(on_the_tool(wish)).await.ok();
    }
    tracker.state().refresh_takes = Duration::from_millis(300);

    for round in 1..=3 {
        tracker.state().grants[0].is_access_lost = true;
        until_refreshed(&tracker, round).await;
        // It waits for a refresh that is under way.
        watcher.restart().await;
        let enough = tracker.state().calls + 13;
        eventually("more calls", async || (tracker.state().calls >= enough).then_some(())).await;
    }

    assert!(!tracker.state().grants[0].is_revoked);
    assert_eq!(watcher.show(&first).await["state"], "active");
}

#[tokio::test]
async fn a_grant_that_ends_is_one_message_and_the_watches_go_on_from_where_they_were() {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("").await;
    let tab = tracker.sign_in(&watcher, "ada").await;
    let status = watch(&watcher, "ada", "/status").await;
    let account = watch(&watcher, "ada", "/account").await;

    tracker.state().grants[0].is_revoked = true;
    for watch in [&status, &account] {
        until_as_time_passes(&tracker, "it to fail", async || {
            watcher.show(watch).await["state"] == "failed"
        })
        .await;
    }
    let [mail] = watcher.relay.expect().await;
    assert_eq!(mail.subject, "Sign in to source to keep your watches going");
    tracker.state().status = "closed";
    // Only the browser that they have signed in with needs no code, since anyone can pass this link on.
    let login = Page::open(&mail.link("/login?source=")).await;
    let login = &login.says(200, "Send me a code").url;
    tab.submit(&tab.open(login).await, &[]).await.says(200, "You are signed in");

    watcher.until_state(&account, "active").await;
    let [_, news] = watcher.relay.expect().await;
    assert_eq!(news.subject, "status is now closed (source)");
    assert_mentions(&news.text, "open");
}

#[tokio::test]
async fn an_authorization_server_that_is_down_ends_no_grant() {
    let (tracker, watcher, watch) = signed_in().await;
    tracker.state().is_refresh_down = true;
    tracker.state().grants[0].is_access_lost = true;
    let failures = async || {
        count(&watcher.open_database().await, "SELECT MAX(failures) AS failures FROM subscriptions")
            .await
    };
    until_as_time_passes(&tracker, "many failures", async || failures().await > 6).await;
    assert_mentions(&watcher.show(&watch).await["reason"], "does not renew");

    tracker.state().is_refresh_down = false;
    tracker.let_calls_pass(2).await;

    assert_eq!(watcher.show(&watch).await["reason"], Value::Null);
    assert_eq!(watcher.relay.count(), 0);
}

#[tokio::test]
async fn one_refusal_at_the_end_of_an_outage_ends_no_grant() {
    let (tracker, watcher, watch) = signed_in().await;

    tracker.state().statuses = [[401; 2].as_slice(), &[503; 12]].concat();
    tracker.let_calls_pass(2).await;

    assert_eq!(watcher.show(&watch).await["reason"], Value::Null);
    assert_eq!(watcher.relay.count(), 0);
}

#[tokio::test]
async fn a_refresh_that_stays_refused_in_other_words_asks_for_a_sign_in_and_revokes() {
    let (tracker, watcher, _) = signed_in().await;

    tracker.state().refresh_error = Some("invalid_request");
    tracker.state().grants[0].is_access_lost = true;

    until_as_time_passes(&tracker, "a message", async || watcher.relay.count() == 1).await;
    assert_mentions(&watcher.relay.nth(0).await.subject, "Sign in to source");
    eventually("the revocation", async || tracker.state().grants[0].is_revoked.then_some(())).await;
}

#[tokio::test]
async fn erasure_revokes_the_grant() {
    let (tracker, watcher, _) = signed_in().await;

    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();

    until_count(&watcher.open_database().await, "SELECT COUNT(*) AS kept FROM grants", 0).await;
    assert!(tracker.state().grants[0].is_revoked);
}

#[tokio::test]
async fn signing_out_on_the_settings_page_revokes_and_brings_no_message() {
    let (tracker, watcher, watch) = signed_in().await;
    watcher.tell("ada", "Sample").await;
    let settings = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;

    let after = settings.says(200, "Signed in").press("/logout").await;

    until_as_time_passes(&tracker, "it to fail", async || {
        watcher.show(&watch).await["state"] == "failed"
    })
    .await;
    eventually("the revocation", async || tracker.state().grants[0].is_revoked.then_some(())).await;
    assert_eq!(watcher.show(&watch).await["notices"], json!([]));
    after.follow("/login?source=source").await.says(200, "Send me a code");
}

#[tokio::test]
async fn a_second_sign_in_revokes_the_first_unless_they_share_a_registered_client() {
    let (tracker, watcher, _) = signed_in().await;
    tracker.sign_in(&watcher, "ada").await;
    eventually("the revocation", async || tracker.state().grants[0].is_revoked.then_some(())).await;

    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("login.client_id = 'sample-client'").await;
    tracker.sign_in(&watcher, "ada").await;
    tracker.sign_in(&watcher, "ada").await;

    assert_eq!(
        count(&watcher.open_database().await, "SELECT COUNT(*) AS kept FROM grants").await,
        1
    );
    let state = tracker.state();
    assert!(state.grants.iter().all(|it| it.client == "sample-client" && !it.is_revoked));
}

#[tokio::test]
async fn a_hosts_token_moves_one_persons_watches_off_the_configs_credential() {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("token = 'sample_key-town'").await;
    watcher.add_email("bob", "sample.bob@example.org").await;
    let (adas, bobs) =
        (watch(&watcher, "ada", "/account").await, watch(&watcher, "bob", "/account").await);
    let put = async |token| {
        let request = watcher.request(Method::PUT, "/v1/people/ada/sources/source/token");
        send(request.json(&json!({"token": token}))).await.ok();
    };

    put("sample_key-ada").await;
    assert_mentions(&watcher.relay.nth(0).await.text, "town");
    assert_eq!(watcher.show(&adas).await["last_value"], "ada");
    assert_eq!(watcher.show(&bobs).await["last_value"], "town");

    put("sample-wrong").await;
    until_as_time_passes(&tracker, "a message", async || watcher.relay.count() == 2).await;
    assert_mentions(&watcher.relay.nth(1).await.subject, "Sign in to source");
}

#[tokio::test]
async fn a_sign_in_opens_its_source_to_that_persons_assistant_and_never_with_the_operators_access()
{
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("token = 'sample_key-town'").await;
    let (key, wish) = (
        key_of(&watcher, "ada").await,
        on_the_tool(json!({"source": "source", "pointer": "/account"})),
    );
    assert_eq!(call(&watcher, &key, "watch", wish.clone()).await["isError"], true);

    tracker.sign_in(&watcher, "ada").await;
    let made = call(&watcher, &key, "watch", wish.clone()).await["structuredContent"].take();
    assert_eq!(made["reading"], "ada");

    send(watcher.request(Method::DELETE, "/v1/people/ada/sources/source/token")).await.ok();
    let after = watcher.until(&text(&made["watch"]["id"]), |it| !it["reason"].is_null()).await;
    assert_eq!(after["last_value"], "ada");
    assert_eq!(call(&watcher, &key, "watch", wish).await["isError"], true);
}

#[tokio::test]
async fn a_grant_does_not_follow_its_sources_name_to_another_server() {
    let ((tracker, mut watcher, watch), other) = (signed_in().await, Source::start().await);

    watcher.reconfigure(&tracker.url(), &other.url()).await;

    until_as_time_passes(&tracker, "it to fail", async || {
        watcher.show(&watch).await["state"] == "failed"
    })
    .await;
    assert!(other.requests("server/discover").await.is_empty());
}

#[tokio::test]
async fn a_grant_is_encrypted_anew_when_the_key_moves_into_the_config() {
    let (tracker, mut watcher, watch) = signed_in().await;
    watcher.reconfigure("email =", &format!("token_key = '{}'\nemail =", "k".repeat(40))).await;
    std::fs::remove_file(watcher.folder.path().join("lasthop-token.key")).unwrap();
    watcher.restart().await;

    tracker.let_calls_pass(2).await;
    assert_eq!(watcher.show(&watch).await["reason"], Value::Null);
}
