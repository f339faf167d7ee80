//! Who can use a link to sign in to a source.

use reqwest::Method;

use crate::{
    assistants::{call, key_of},
    support::{polling::*, *},
};

const GRANTS: &str = "SELECT COUNT(*) AS kept FROM grants";

async fn with_an_assistants_link() -> (Tracker, Watcher, String) {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("open_to_assistants = true").await;
    let key = key_of(&watcher, "ada").await;
    let listed = call(&watcher, &key, "list_sources", json!({})).await;
    assert_mentions(&listed["structuredContent"]["sources"][0]["login_url"], "/login/");
    let made = call(&watcher, &key, "watch", on_the_tool(json!({"source": "source"}))).await;
    (tracker, watcher, text(&made["structuredContent"]["login_url"]))
}

/// Gives the page that asks for the code, and the code.
async fn ask_for_a_code(watcher: &Watcher, tab: &Tab, link: &str) -> (Page, String) {
    let sent = watcher.relay.count();
    let page = tab.submit(tab.open(link).await.says(200, "Send me a code"), &[]).await;
    (page, watcher.relay.nth(sent).await.subject[..9].to_owned())
}

#[tokio::test]
async fn an_assistants_link_takes_a_code_that_was_sent_to_the_person() {
    let ((tracker, watcher, link), tab) = (with_an_assistants_link().await, Tab::default());
    let (page, code) = ask_for_a_code(&watcher, &tab, &link).await;
    tab.submit(&tab.open(&link).await, &[]).await.says(200, "s•••@example.org").lacks(ADDRESS);

    let page = tab.submit(&page, &[("code", "1234 5678")]).await;
    page.says(422, "This code is wrong");
    assert!(tracker.state().grants.is_empty());
    let done = tab.submit(&page, &[("code", &format!(" {} ", code.replace(' ', "")))]).await;

    done.says(200, "You are signed in");
    for again in [&done.url, &link] {
        tab.open(again).await.says(200, "You are signed in");
    }
    assert_eq!(
        (watcher.relay.count(), count(&watcher.open_database().await, GRANTS).await),
        (1, 1)
    );
}

/// The person may be a rogue, who asks for a code and passes it on with their link. Or they are honest,
/// and a thief with their link has asked too.
#[tokio::test]
async fn a_code_counts_only_in_the_browser_that_asked_for_it() {
    let (tracker, watcher, link) = with_an_assistants_link().await;
    let (own, other) = (Tab::default(), Tab::default());
    let (_, code) = ask_for_a_code(&watcher, &own, &link).await;
    let (page, _) = ask_for_a_code(&watcher, &other, &link).await;

    other.submit(&page, &[("code", &code)]).await.says(422, "This code is wrong");

    assert!(tracker.state().grants.is_empty());
}

#[tokio::test]
async fn guesses_and_codes_are_rationed() {
    let ((tracker, watcher, link), tab) = (with_an_assistants_link().await, Tab::default());
    let (page, code) = ask_for_a_code(&watcher, &tab, &link).await;
    for _ in 0..5 {
        tab.submit(&page, &[("code", "0")]).await;
    }
    tab.submit(&page, &[("code", &code)]).await.says(422, "This code is wrong");

    for _ in 1..5 {
        ask_for_a_code(&watcher, &Tab::default(), &link).await;
    }
    let sixth = Tab::default();
    sixth.submit(&sixth.open(&link).await, &[]).await.says(429, "too many codes");
    assert!(tracker.state().grants.is_empty());
}

#[tokio::test]
async fn the_authorization_servers_url_is_of_no_use_in_another_browser() {
    let tracker = Tracker::start().await;
    let (watcher, rogue) = (tracker.watcher("").await, Tab::default());
    let page = rogue.open(&watcher.login_link("ada").await).await;
    let redirect = send(rogue.sign(page.form("", &[]))).await;

    let victims = Page::open(redirect.headers["location"].to_str().unwrap()).await;

    victims.says(403, "did not begin here");
    assert_eq!(count(&watcher.open_database().await, GRANTS).await, 0);
}

#[tokio::test]
async fn a_hosts_link_does_nothing_when_opened_and_ends_with_its_use_or_its_time() {
    let tracker = Tracker::start().await;
    let (watcher, tab) = (tracker.watcher("").await, Tab::default());
    let (used, unused) = (watcher.login_link("ada").await, watcher.login_link("ada").await);
    let page = tab.open(&used).await;
    assert!(tracker.state().registrations.is_empty());
    tab.submit(&page, &[]).await.says(200, "You are signed in");

    let thief = Tab::default();
    thief.submit(&page, &[]).await.says(200, "You are signed in");
    assert_eq!(tracker.state().grants.len(), 1);
    send(watcher.request(Method::DELETE, "/v1/people/ada/sources/source/token")).await.ok();
    tracker.clock.advance(SECOND * 901);
    tab.open(&unused).await.says(410, "This link has ended");
}

#[tokio::test]
async fn a_server_that_must_know_us_beforehand_says_what_to_configure() {
    let tracker = Tracker::start().await;
    tracker.state().has_no_registration = true;
    let (watcher, tab) = (tracker.watcher("").await, Tab::default());

    let page = tab.submit(&tab.open(&watcher.login_link("ada").await).await, &[]).await;

    page.says(422, "login.client_id");
}

#[tokio::test]
async fn a_watch_whose_person_never_signs_in_brings_one_reminder() {
    let (tracker, watcher, _) = with_an_assistants_link().await;
    watcher.post_watch(on_the_tool(json!({"pointer": "/status"}))).await.ok();

    eventually("both to fail", async || {
        tracker.clock.advance(SECOND * 300);
        let watches = watcher.get("/v1/people/ada/watches").await.ok();
        (each(&watches["watches"], "/state") == json!(["failed", "failed"])).then_some(())
    })
    .await;

    assert_eq!(
        count(&watcher.open_database().await, "SELECT COUNT(*) AS told FROM notices").await,
        1
    );
    assert_mentions(&watcher.relay.nth(0).await.subject, "Sign in to source");
}
