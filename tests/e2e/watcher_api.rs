//! The API that hosts call.

use futures_util::future::join_all;
use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn everything_but_health_and_the_push_key_needs_an_api_key() {
    let (_source, watcher, watch) = Source::watched("default").await;
    let watch = format!("/v1/watches/{watch}");
    for (method, path) in [
        (Method::PUT, "/v1/people/ada"),
        (Method::GET, "/v1/people/ada"),
        (Method::POST, "/v1/people/ada/contacts"),
        (Method::GET, "/v1/people/ada/watches"),
        (Method::POST, "/v1/people/ada/notices"),
        (Method::GET, "/v1/people/ada/notices"),
        (Method::GET, "/v1/notices/1"),
        (Method::DELETE, "/v1/people/ada"),
        (Method::DELETE, "/v1/people/ada/contacts/any"),
        (Method::POST, "/v1/people/ada/signup-link"),
        (Method::POST, "/v1/watches"),
        (Method::GET, &watch),
        (Method::DELETE, &watch),
    ] {
        send(request(method.clone(), watcher.url(path)))
            .await
            .is_problem(401, "lasthop key create");
        send(request(method, watcher.url(path)).bearer_auth("lh_wrong"))
            .await
            .is_problem(401, "lasthop key create");
    }
}

#[tokio::test]
async fn a_key_made_beside_a_running_watcher_works_and_the_push_key_outlasts_a_restart() {
    let mut watcher = Source::start().await.watcher("default").await;
    let push_key = send(request(Method::GET, watcher.url("/v1/push/key"))).await.ok();

    let key = watcher.cli(&["key", "create", "second host"]).await.stdout;

    send(
        request(Method::GET, watcher.url("/v1/people/ada"))
            .bearer_auth(key.strip_suffix('\n').unwrap()),
    )
    .await
    .ok();
    watcher.stop().await;
    assert!(watcher.stores("second host").await && !watcher.stores(key.trim()).await);
    watcher.resume().await;
    assert_eq!(watcher.get("/v1/push/key").await.ok(), push_key);
}

#[tokio::test]
async fn the_same_address_twice_is_one_contact_and_is_never_shown() {
    let watcher = Source::start().await.watcher("default").await;
    let browser = Browser::new().await;

    for contact in
        [browser.contact(), json!({"email": " Sample.Citizen@EXAMPLE.org"}), browser.contact()]
    {
        watcher.add_contact("ada", contact).await.ok();
    }

    let person =
        watcher.put_person("ada", json!({"locale": "de-AT", "time_zone": "Europe/Vienna"})).await;
    assert!(!person.text.contains("example.org") && !person.text.contains(&browser.path));
    assert_eq!(each(&person.json["contacts"], "/kind"), json!(["email", "push"]));
    assert_eq!(watcher.contact_states("ada").await, json!(["active", "active"]));
}

#[tokio::test]
async fn the_same_watch_many_times_at_once_is_one_watch() {
    let source = Source::start().await;
    let watcher = source.watcher("permit").await;
    let spellings = [
        json!({"project": "a", "branch": "b"}),
        json!({"branch": "b", "project": "a", "include_current": true}),
    ];

    let ids = join_all(
        (0..8).map(|n| watcher.ask_to_watch("ada", Source::EVENT, spellings[n % 2].clone())),
    )
    .await;

    assert_eq!(
        each(&watcher.get("/v1/people/ada/watches").await.ok()["watches"], "/id"),
        json!(ids[..1])
    );
    assert!(ids.iter().all(|id| *id == ids[0]));
}

#[tokio::test]
async fn a_wrong_request_says_what_to_change_and_stores_nothing() {
    let watcher = Source::start().await.watcher("default").await;
    let push_with = |pointer: &str, value: &str, mut contact: Value| {
        *contact.pointer_mut(pointer).unwrap() = value.into();
        contact
    };
    let push = Browser::new().await.contact();
    for (contact, advice) in [
        (json!({}), "one of `email`, `push`"),
        (json!({"email": "no at sign"}), "name@example.org"),
        (json!({"email": "a@example.org\r\nRCPT TO:<b@example.org>"}), "domain name"),
        (json!({"emial": ADDRESS}), "unknown field `emial`"),
        (push_with("/push/keys/p256dh", "AAAA", push.clone()), "65 bytes"),
        (
            push_with("/push/endpoint", "https://permanently-removed.invalid/send/x", push.clone()),
            "has no push service",
        ),
        (
            push_with("/push/endpoint", "https://fcm.googleapis.com@127.0.0.1/", push.clone()),
            "user name",
        ),
    ] {
        watcher.add_contact("ada", contact).await.is_problem(422, advice);
    }
    for (field, value, advice) in [
        ("source", json!("other"), "choose one of [source]"),
        ("person", json!("nobody"), "PUT /v1/people/{id}"),
        ("event", json!(""), "event: expected one line"),
        ("arguments", json!([1]), "arguments: invalid type"),
        ("arguments", json!({"a": "x".repeat(3000)}), "at most 2048 bytes"),
    ] {
        let mut watch = json!({"person": "ada", "source": "source", "event": Source::EVENT});
        watch[field] = value;
        watcher.post("/v1/watches", watch).await.is_problem(422, advice);
    }
    watcher
        .put_person("ada", json!({"time_zone": "Mars/Olympus"}))
        .await
        .is_problem(422, "Europe/Berlin");
    watcher.put_person("ada", json!({"locale": "not a tag"})).await.is_problem(422, "de-AT");
    watcher.put_person(&"x".repeat(300), json!({})).await.is_problem(400, "256 bytes");
    send(watcher.request(Method::POST, "/v1/watches").body("{")).await.is_problem(400, "not JSON");
    watcher
        .post("/v1/people/nobody/contacts", json!({"email": ADDRESS}))
        .await
        .is_problem(404, "no person");
    watcher.get("/v1/watches/none").await.is_problem(404, "no watch");

    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
    assert_eq!(watcher.get("/v1/people/ada/watches").await.ok(), json!({"watches": []}));
}

#[tokio::test]
async fn an_endpoint_on_this_machine_is_refused_when_posted_and_again_when_sending() {
    let (source, mut watcher, watch) = Source::watched("default").await;
    let browser = Browser::new().await;
    watcher.add_contact("ada", browser.contact()).await.ok();
    watcher.reconfigure("'127.0.0.0/8'", "").await;
    watcher.reconfigure("push.contact", "push.services = ['localhost']\npush.contact").await;

    for (host, rule) in [
        ("http://127.0.0.1", "must be https"),
        ("https://[::ffff:127.0.0.1]", "not a known push service"),
        ("https://localhost", "must have a public address"),
    ] {
        let mut contact = browser.contact();
        contact["push"]["endpoint"] =
            format!("{host}:{}/fcm.googleapis.com", browser.service.address().port()).into();
        watcher.add_contact("ada", contact).await.is_problem(422, rule);
    }
    source.tell("e1", json!({})).await;

    watcher
        .until(&watch, |watch| {
            watch["notices"][0]["deliveries"][1]["reason"].to_string().contains("refused")
        })
        .await;
    browser.expect::<0>().await;
}
