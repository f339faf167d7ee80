//! What a person or their host does at one node, against its rivals at another.

use std::collections::HashSet;

use futures_util::future::join_all;
use lasthop_db::sql;
use reqwest::{Method, RequestBuilder};

use crate::support::*;

/// Aims a request at each node in turn.
fn at(nodes: [&Service; 2], turn: usize, request: RequestBuilder) -> RequestBuilder {
    let (client, request) = request.build_split();
    let mut request = request.unwrap();
    request.url_mut().set_port(Some(nodes[turn % 2].address.port())).unwrap();
    RequestBuilder::from_parts(client, request)
}

/// Sends all at once, and every other one to the other node.
async fn race(nodes: [&Service; 2], requests: Vec<RequestBuilder>) -> Vec<Answer> {
    let aimed = requests.into_iter().enumerate().map(|(turn, request)| at(nodes, turn, request));
    join_all(aimed.map(send)).await
}

fn notice(watcher: &Watcher, person: &str, key: usize, title: &str) -> RequestBuilder {
    let post = watcher.request(Method::POST, &format!("/v1/people/{person}/notices"));
    post.header("idempotency-key", key).json(&json!({"title": title}))
}

fn count_of(answers: &[Answer], status: u16) -> usize {
    answers.iter().filter(|answer| answer.status == status).count()
}

async fn count(service: &Service, query: &'static str) -> u32 {
    let database = service.open_database().await;
    let counted = sql(query).one(&database).await.unwrap();
    database.close().await;
    counted
}

async fn assert_no_job_has_erred(watcher: &Watcher, nodes: [&Service; 2]) {
    for metrics in
        race(nodes, Vec::from([0, 1].map(|_| watcher.request(Method::GET, "/metrics")))).await
    {
        let faults = metrics.text.lines().filter(|it| it.starts_with("lasthop_job_faults_total"));
        let faults = Vec::from_iter(faults);
        assert!(!faults.is_empty() && faults.iter().all(|it| it.ends_with(" 0")), "{faults:?}");
    }
}

#[tokio::test]
async fn an_erasure_amid_events_and_sends_leaves_nothing_and_costs_others_nothing() {
    let (source, watcher, adas_watch) = Source::watched_without_brake().await;
    let other = watcher.another_node().await;
    let nodes = [&*watcher, &other];

    for round in 0..4 {
        let person = format!("leaving-{round}");
        watcher.add_email(&person, &format!("{person}@example.org")).await;
        source.watch(&watcher, &person).await;
        let mut requests = Vec::new();
        for number in 0..6 {
            let event = source.event(&format!("e{round}-{number}"), json!({}));
            requests.push(source.webhook(&event.to_string(), |_| ()).await);
            requests.push(notice(&watcher, &person, number, "Sample"));
            requests.push(watcher.request(Method::GET, "/healthz"));
        }
        let erasure = watcher.request(Method::DELETE, &format!("/v1/people/{person}"));
        requests[3 * (round + 1) + 2] = erasure;

        for (turn, answer) in race(nodes, requests).await.into_iter().enumerate() {
            let is_too_late = turn % 3 == 1 && answer.status == 404;
            assert!(answer.status < 300 || is_too_late, "{answer:?}");
        }
        watcher.get(&format!("/v1/people/{person}")).await.is_problem(404, "no person");
    }

    watcher.until_deliveries(&adas_watch, json!(vec![["sent"]; 24])).await;
    eventually("the scrub", async || (!watcher.stores("leaving-").await).then_some(())).await;
    assert_eq!(count(&watcher, "SELECT COUNT(*) AS counted FROM deliveries").await, 24);
    assert_no_job_has_erred(&watcher, nodes).await;
}

#[tokio::test]
async fn no_mail_stays_queued_for_an_address_that_unsubscribes_amid_new_notices() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let mut links = Vec::new();
    for round in 0..4 {
        for person in ["one", "two"] {
            watcher.add_email(&format!("{person}{round}"), &format!("{round}@example.org")).await;
        }
        watcher.tell(&format!("one{round}"), "First").await;
        let link = watcher.relay.nth(round).await.header("List-Unsubscribe");
        links.push(link.trim_matches(['<', '>']).to_owned());
    }
    // So that whatever is queued too late stays there to be counted.
    watcher.relay.stop().await;
    let other = watcher.another_node().await;
    let nodes = [&*watcher, &other];

    for (round, link) in links.iter().enumerate() {
        let people = ["one", "two", "late"].map(|person| format!("{person}{round}"));
        watcher.put_person(&people[2], json!({})).await.ok();
        let tell = |key: usize| notice(&watcher, &people[key % 3], key, "Sample");
        let mut requests = Vec::from_iter((0..12).map(tell));
        let join = watcher.request(Method::POST, &format!("/v1/people/late{round}/contacts"));
        let address = json!({"email": format!("{round}@example.org"), "confirmed": true});
        requests.insert(5, join.json(&address));
        requests.insert(4 + round, request(Method::POST, link));

        let answers = race(nodes, requests).await;

        assert_eq!(count_of(&answers, 200), 14, "{answers:?}");
        assert_eq!(watcher.contact_states(&people[2]).await, json!(["unsubscribed"]));
    }

    let queued = "SELECT COUNT(*) AS counted FROM deliveries WHERE state = 'queued'";
    assert_eq!(count(&watcher, queued).await, 0);
    assert_no_job_has_erred(&watcher, nodes).await;
}

#[tokio::test]
async fn one_holders_two_tickets_each_used_twice_make_one_person_with_two_watches() {
    let mut town = Town::start().await;
    let first = town.notify_page(&town.office.citizen).await;
    town.apply_again().await;
    let second = town.notify_page(&town.office.citizen).await;
    let other = town.watcher.another_node().await;

    let forms = [&first, &second, &second, &first].map(|page| page.form("/signup", &[]));
    let answers = race([&town.watcher, &other], forms.into()).await;

    assert_eq!(count_of(&answers, 303), 4, "{answers:?}");
    assert_eq!(count(&other, "SELECT COUNT(*) AS counted FROM people").await, 1);
    assert_eq!(count(&other, "SELECT COUNT(*) AS counted FROM watches").await, 2);
}

#[tokio::test]
async fn a_recipient_gets_three_requests_to_confirm_however_many_ask_at_once() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let other = watcher.another_node().await;
    let mut requests = Vec::new();
    for number in 0..16 {
        watcher.put_person(&format!("p{number}"), json!({})).await.ok();
        let post = watcher.request(Method::POST, &format!("/v1/people/p{number}/contacts"));
        requests.push(post.json(&json!({"email": format!("stranger+{number}@example.org")})));
    }

    let answers = race([&watcher, &other], requests).await;

    assert_eq!([200, 429].map(|status| count_of(&answers, status)), [3, 13], "{answers:?}");
    watcher.relay.expect::<3>().await;
}

#[tokio::test]
async fn of_two_notices_with_one_key_one_is_told_and_its_repeat_gets_its_id() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let other = watcher.another_node().await;
    let titles = ["Shipped", "Shipped", "Lost", "Lost"];
    let requests = (0..8).flat_map(|key| titles.map(|title| notice(&watcher, "ada", key, title)));

    let answers = race([&watcher, &other], requests.collect()).await;

    for rivals in answers.chunks(titles.len()) {
        assert_eq!([200, 422].map(|status| count_of(rivals, status)), [2, 2], "{rivals:?}");
        let ids: HashSet<_> = rivals.iter().filter_map(|it| it.json["id"].as_i64()).collect();
        assert_eq!(ids.len(), 1);
    }
    watcher.relay.expect::<8>().await;
}

#[tokio::test]
async fn keys_that_are_made_at_once_replace_each_other() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let other = watcher.another_node().await;
    let requests = (0..8).map(|_| watcher.request(Method::POST, "/v1/people/ada/key"));

    let answers = race([&watcher, &other], requests.collect()).await;

    assert_eq!(count_of(&answers, 200), 8, "{answers:?}");
    let theirs = "SELECT COUNT(*) AS counted FROM api_keys WHERE person_id = 'ada'";
    assert_eq!(count(&watcher, theirs).await, 1);
}
