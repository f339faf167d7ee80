//! The page that every mail links to, and what a browser does by itself.

use reqwest::Method;
use wiremock::ResponseTemplate;

use crate::support::*;

async fn managing() -> (Watcher, Page) {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.tell("ada", "Sample <title>").await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;
    (watcher, page)
}

#[tokio::test]
async fn settings_are_saved_speak_at_once_and_outlast_the_hosts_next_call() {
    let (watcher, page) = managing().await;
    let hours = [
        ("locale", "de"),
        ("quiet_from", "22:00"),
        ("quiet_until", "08:00"),
        ("time_zone", "Europe/Berlin"),
    ];
    page.submit("/preferences", &hours[..3]).await.says(422, "Choose your time zone");
    page.submit("/preferences", &hours[..2]).await.says(422, "Enter both");

    let saved = page.submit("/preferences", &hours).await;

    saved
        .says(200, "<html lang=\"de\">")
        .says(200, "value=\"22:00\"")
        .says(200, "selected>Europe/Berlin");
    let person = watcher.put_person("ada", json!({})).await.ok();
    assert_eq!([&person["locale"], &person["quiet_hours"]["until"]], ["de", "08:00:00"]);
    saved.submit("/test", &[]).await;
    assert_mentions(watcher.relay.nth(1).await.html, "<html lang=\"de\">");
}

#[tokio::test]
async fn a_test_message_goes_to_every_contact_a_few_times_an_hour() {
    let (watcher, page) = managing().await;
    let browser = watcher.add_browser("ada", ResponseTemplate::new(201)).await;

    for _ in 0..5 {
        page.submit("/test", &[]).await.says(200, "on its way");
    }

    page.submit("/test", &[]).await.says(200, "No test message was sent");
    assert_eq!(watcher.relay.nth(5).await.subject, "Test message from Riverton Permits");
    eventually("five pushes", async || {
        browser.service.received_requests().await.filter(|it| it.len() >= 5)
    })
    .await;
}

#[tokio::test]
async fn a_person_stops_and_removes_what_is_theirs_and_nobody_elses() {
    let (source, watcher, own) = Source::watched("default").await;
    watcher.add_email("bo", "sample.other@example.org").await;
    let others = source.watch(&watcher, "bo").await;
    watcher.tell("ada", "Sample").await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;
    let contact = async |person| {
        text(&watcher.get(&format!("/v1/people/{person}")).await.ok()["contacts"][0]["id"])
    };

    for (watch, person) in [(&others, "bo"), (&own, "ada")] {
        page.submit("/stop", &[("watch", watch)]).await;
        page.submit("/remove", &[("contact", &contact(person).await), ("sure", "true")]).await;
    }

    assert_eq!(
        [&watcher.show(&own).await["state"], &watcher.show(&others).await["state"]],
        ["done", "active"]
    );
    assert_eq!(
        [watcher.contact_states("ada").await, watcher.contact_states("bo").await],
        [json!([]), json!(["active"])]
    );
}

#[tokio::test]
async fn another_site_cannot_post_a_form_and_no_page_can_load_from_one() {
    let (watcher, page) = managing().await;

    let erase = request(Method::POST, format!("{}/erase", page.url));
    Page::load(erase.header("sec-fetch-site", "cross-site")).await.says(403, "That did not work");

    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
    let policy =
        send(request(Method::GET, &page.url)).await.headers["content-security-policy"].clone();
    let policy = policy.to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'")
            && !policy.contains("unsafe")
            && !policy.contains("http")
    );
    let notice = Page::open(&watcher.relay.nth(0).await.link("/notice/")).await;
    notice.says(200, "Sample &lt;title&gt;");
}

#[tokio::test]
async fn the_download_has_all_of_a_persons_data_but_no_link_that_confirms_an_address() {
    let (watcher, page) = managing().await;
    page.submit("/email", &[("email", "sample.other@example.org")]).await;
    let confirm_link = watcher.mail_about("Confirm").await.link("/confirm/");

    let download = page.follow("/data").await;

    download.says(200, ADDRESS).says(200, "sample.other@example.org").says(200, "Sample <title>");
    assert!(!download.html.contains(confirm_link.rsplit('.').next().unwrap()));
}

#[tokio::test]
async fn erasing_a_person_leaves_no_trace_and_unsubscribes_at_the_source() {
    let (source, watcher, watch) = Source::watched("default").await;
    source.tell("e1", json!({"note": "a sample secret"})).await;
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    assert!(watcher.stores(ADDRESS).await && watcher.stores("a sample secret").await);

    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();

    assert!(!watcher.stores(ADDRESS).await && !watcher.stores("a sample secret").await);
    watcher.get("/v1/people/ada").await.is_problem(404, "no person");
    source.call("events/unsubscribe", 1).await;
}

#[tokio::test]
async fn a_browser_renews_its_subscription_with_the_old_ones_secret_and_gets_what_it_missed() {
    let (source, watcher, watch) = Source::watched("default").await;
    let (old, new) =
        (watcher.add_browser("ada", ResponseTemplate::new(410)).await, Browser::new().await);
    source.tell("e1", json!({})).await;
    watcher.until_deliveries(&watch, json!([["sent", "failed"]])).await;
    let renew = async |old: &Value| {
        let body = json!({"old": old, "new": new.contact()["push"]});
        send(request(Method::POST, watcher.url("/v1/push/renew")).json(&body)).await.ok();
        watcher.contact_states("ada").await
    };
    let mut guessed = new.contact()["push"].take();
    guessed["endpoint"] = old.contact()["push"]["endpoint"].take();

    assert_eq!(renew(&guessed).await, json!(["active", "dead"]));
    assert_eq!(renew(&old.contact()["push"]).await, json!(["active", "active"]));

    new.expect::<1>().await;
}
