//! Watches that are made and stopped at the same moment, on two nodes.

use futures_util::future::join_all;
use lasthop_db::sql;
use reqwest::Method;

use crate::support::*;

struct Nodes {
    source: Source,
    watcher: Watcher,
    other: Service,
}

impl Nodes {
    async fn start(config: &str) -> Self {
        let source = Source::start().await;
        let mut watcher = source.watcher("default").await;
        watcher.reconfigure("push.contact", &format!("{config}\npush.contact")).await;
        Self { other: watcher.another_node().await, source, watcher }
    }

    fn request(&self, turn: usize, method: Method, path: &str) -> reqwest::RequestBuilder {
        let node: &Service = if turn.is_multiple_of(2) { &self.watcher } else { &self.other };
        request(method, node.url(path)).bearer_auth(&self.watcher.key)
    }

    async fn watch(&self, turn: usize, person: &str, project: &str) -> Answer {
        let wish = json!({
            "person": person, "source": "source", "event": Source::EVENT, "arguments": {"project": project},
        });
        send(self.request(turn, Method::POST, "/v1/watches").json(&wish)).await
    }

    async fn count(&self, query: &'static str) -> i64 {
        sql(query).one(&*self.watcher.open_database().await).await.unwrap()
    }
}

#[tokio::test]
async fn people_who_watch_one_topic_at_once_share_one_subscription_and_each_has_one_watch() {
    let nodes = Nodes::start("").await;
    let people = Vec::from_iter((0..6).map(|number| format!("sample-{number}")));
    for person in &people {
        nodes.watcher.put_person(person, json!({})).await.ok();
    }

    let answers =
        join_all((0..12).map(|turn| nodes.watch(turn, &people[turn / 2], "bridge"))).await;

    for answer in answers {
        nodes.watcher.until_state(&text(&answer.ok()["id"]), "active").await;
    }
    assert_eq!(nodes.count("SELECT COUNT(*) FROM subscriptions").await, 1);
    assert_eq!(nodes.count("SELECT COUNT(*) FROM watches").await, 6);
    nodes.source.tell("e1", json!({})).await;
    assert_eq!(nodes.count("SELECT COUNT(*) FROM notices WHERE kind = 'event'").await, 6);
}

#[tokio::test]
async fn a_watch_that_joins_while_the_last_one_is_stopped_keeps_a_subscription_that_works() {
    let nodes = Nodes::start("").await;
    nodes.watcher.add_email("bert", "sample.bert@example.org").await;
    let mut last = text(&nodes.watch(0, "ada", "bridge").await.ok()["id"]);

    for (turn, person) in ["bert", "ada"].into_iter().cycle().take(12).enumerate() {
        let stop = send(nodes.request(turn, Method::DELETE, &format!("/v1/watches/{last}")));
        let join = async {
            // So that some joins meet the check that deletes the subscription.
            tokio::time::sleep(std::time::Duration::from_millis(3 * turn as u64)).await;
            nodes.watch(turn + 1, person, "bridge").await
        };
        let (stopped, joined) = tokio::join!(stop, join);
        stopped.ok();
        last = text(&joined.ok()["id"]);
        nodes.watcher.until_state(&last, "active").await;
    }

    assert_eq!(nodes.count("SELECT COUNT(*) FROM subscriptions").await, 1);
    nodes.source.script().feed = vec![nodes.source.event("e1", json!({}))];
    nodes.source.clock.advance(jiff::SignedDuration::from_mins(5));
    nodes.watcher.until_deliveries(&last, json!([["sent"]])).await;
}

#[tokio::test]
async fn a_person_gets_no_more_watches_than_the_limit_however_many_are_asked_for_at_once() {
    let nodes = Nodes::start("limits.watches_per_person = 3").await;
    let projects = Vec::from_iter((0..12).map(|number| format!("project-{number}")));

    let answers = join_all((0..12).map(|turn| nodes.watch(turn, "ada", &projects[turn]))).await;

    let refused = Vec::from_iter(answers.iter().filter(|answer| answer.status >= 300));
    assert_eq!(refused.len(), 9);
    refused.iter().for_each(|answer| assert_mentions(&answer.text, "at most 3 watches"));
    assert_eq!(nodes.count("SELECT COUNT(*) FROM watches").await, 3);
    assert_eq!(nodes.count("SELECT COUNT(*) FROM subscriptions").await, 3);
}
