//! Two nodes and a source whose streams stay open.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    response::{IntoResponse, Sse, sse::Event},
    routing::post,
};
use futures_util::stream;
use lasthop_db::sql;
use reqwest::Method;
use tokio::{
    net::TcpListener,
    sync::mpsc::{UnboundedSender, unbounded_channel},
};

use crate::support::*;

/// The id of a request, and the way to send on its stream.
type Stream = (Value, UnboundedSender<Value>);

/// Each stream that was ever opened, with the cursor that it asked for.
#[derive(Clone, Default)]
struct Streams(Arc<Mutex<Vec<Stream>>>);

impl Streams {
    /// Gives the source's config.
    async fn serve(&self) -> String {
        let (listener, streams) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), self.clone());
        let config = format!("url = 'http://{}'", listener.local_addr().unwrap());
        let answer = async move |Json(call): Json<Value>| {
            if call["method"] != "events/stream" {
                let events = json!([{"name": "shipped", "delivery": ["push"]}]);
                let result = json!({"capabilities": {"events": {}}, "events": events});
                return Json(json!({"jsonrpc": "2.0", "id": call["id"], "result": result}))
                    .into_response();
            }
            let ((sender, mut frames), cursor) = (unbounded_channel(), &call["params"]["cursor"]);
            let params = json!({"cursor": cursor.as_str().unwrap_or("start")});
            sender
                .send(json!({"method": "notifications/events/active", "params": params}))
                .unwrap();
            streams.0.lock().unwrap().push((cursor.clone(), sender));
            let event =
                |frame: Value| Ok::<_, Infallible>(Event::default().data(frame.to_string()));
            Sse::new(stream::poll_fn(move |it| frames.poll_recv(it).map(|it| it.map(event))))
                .into_response()
        };
        tokio::spawn(axum::serve(listener, Router::new().route("/", post(answer))).into_future());
        config
    }

    fn cursors(&self) -> Value {
        self.0.lock().unwrap().iter().map(|(cursor, _)| cursor.clone()).collect()
    }

    async fn until_opened(&self, cursors: Value) {
        eventually("a stream", async || (self.cursors() == cursors).then_some(())).await;
    }

    fn tell(&self, stream: usize, id: &str) {
        let at = jiff::Timestamp::now();
        let params =
            json!({"eventId": id, "name": "shipped", "timestamp": at, "data": {}, "cursor": id});
        let frame = json!({"method": "notifications/events/event", "params": params});
        self.0.lock().unwrap()[stream].1.send(frame).unwrap();
    }
}

/// `ada`'s watch has had the event `e1`, on a stream that the only node holds.
async fn streaming(mode: Mode) -> (Streams, Watcher) {
    let streams = Streams::default();
    let watcher = Watcher::start(mode, Default::default(), &streams.serve().await).await;
    watcher.add_email("ada", ADDRESS).await;
    let watch = watcher.ask_to_watch("ada", "shipped", json!({})).await;
    watcher.until_state(&watch, "active").await;
    streams.tell(0, "e1");
    watcher.until_deliveries(&watch, json!([["sent"]])).await;
    (streams, watcher)
}

async fn execute(watcher: &Watcher, statement: &'static str) {
    let database = watcher.open_database().await;
    let transaction = database.write().await.unwrap();
    sql(statement).execute(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
}

#[tokio::test]
async fn two_nodes_share_one_stream_and_the_other_takes_it_over_when_its_holder_is_killed() {
    let (streams, mut watcher) = streaming(Mode::Process).await;
    let other = watcher.another_node().await;
    // Each new watch brings a check, which the node that made it takes first.
    for person in ["bert", "cleo", "dora"] {
        watcher.put_person(person, json!({})).await.ok();
        let wish = json!({"person": person, "source": "source", "event": "shipped"});
        let post = request(Method::POST, other.url("/v1/watches")).bearer_auth(&watcher.key);
        watcher.until_state(&text(&send(post.json(&wish)).await.ok()["id"]), "active").await;
    }
    assert_eq!(streams.cursors(), json!([null]));

    watcher.stop().await;
    // In place of half a minute's wait.
    execute(
        &watcher,
        "UPDATE nodes SET seen_at = 0 WHERE id IN (SELECT stream_node FROM subscriptions)",
    )
    .await;

    streams.until_opened(json!([null, "e1"])).await;
    streams.tell(1, "e2");
    watcher.relay.expect::<2>().await;
}

#[tokio::test]
async fn a_node_that_is_killed_and_started_again_does_not_wait_for_its_former_self() {
    let (streams, mut watcher) = streaming(Mode::Process).await;
    let former: String =
        sql("SELECT id FROM nodes").one(&*watcher.open_database().await).await.unwrap();

    watcher.restart().await;

    let nodes: Vec<String> =
        sql("SELECT id FROM nodes").all(&*watcher.open_database().await).await.unwrap();
    assert!(!nodes.contains(&former));
    streams.until_opened(json!([null, "e1"])).await;
}

#[tokio::test]
async fn a_stream_that_another_node_has_replaced_stores_nothing_and_is_closed() {
    let (streams, watcher) = streaming(Mode::InProcess).await;
    execute(&watcher, "UPDATE subscriptions SET stream_id = 'stream_other'").await;

    streams.tell(0, "e2");

    let is_closed = async || streams.0.lock().unwrap()[0].1.is_closed().then_some(());
    eventually("the stream to close", is_closed).await;
    let cursor = sql("SELECT cursor FROM subscriptions");
    assert_eq!(cursor.one::<String>(&*watcher.open_database().await).await.unwrap(), "e1");
}

#[tokio::test]
async fn a_crowd_that_joined_while_no_node_served_gets_none_of_the_backlog() {
    let (streams, mut watcher) = streaming(Mode::InProcess).await;
    watcher.stop().await;
    let people = "WITH RECURSIVE numbers (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 249)
        INSERT INTO people (id, handle, quiet_hours) SELECT 'x' || n, 'p_' || n, 'null' FROM numbers";
    execute(&watcher, people).await;
    // Dated in 2100, so that any event is from before them.
    let watches = "INSERT INTO watches (id, person_id, source, target, arguments, subscription_id, state, about, by_assistant, created_at)
        SELECT 'wat_' || people.id, people.id, source, target, arguments, subscription_id, 'pending', about, 0, 4102444800000
        FROM watches, people WHERE people.id LIKE 'x%'";
    execute(&watcher, watches).await;
    watcher.resume().await;
    streams.until_opened(json!([null, "e1"])).await;

    streams.tell(1, "e2");

    watcher.relay.expect::<2>().await;
    let told = sql("SELECT COUNT(*) FROM notices WHERE event_id = 'e2'");
    assert_eq!(told.one::<i64>(&*watcher.open_database().await).await.unwrap(), 1);
}
