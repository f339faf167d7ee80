//! The memory that a tool's largest result takes, with 50 watches on it. The watcher is a real process
//! on SQLite. Each watch reads the result, and then the same with one more row.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/e2e/support/mod.rs"]
mod support;

use std::time::Duration;

use futures_util::future::join_all;
use support::*;
use wiremock::{
    Mock, MockServer, ResponseTemplate,
    matchers::{any, header},
};

const PROCESS_LOGS: &str = lasthop_serve::process::USUAL_LOGS;
const WATCHES: usize = 50;
/// They come to just under 16 MiB.
const ROWS: usize = 700_000;

#[tokio::main]
async fn main() {
    service::use_other_binaries();
    measure("one call for all", |_| 0).await;
    measure("a call for each, 8 at once", |watch| watch).await;
}

async fn measure(what: &str, argument_of: fn(usize) -> usize) {
    let source = MockServer::builder().disable_request_recording().start().await;
    let mib = answer_with(&source, ROWS).await;
    let config = format!("url = '{}'", source.uri());
    let watcher = Watcher::start(Mode::Process, Default::default(), &config).await;
    let idle = watcher.memory_mib("VmRSS");

    let make = async |number: usize| {
        let (person, arguments) =
            (format!("sample-{number}"), json!({"page": argument_of(number)}));
        watcher.add_email(&person, ADDRESS).await;
        let wish =
            json!({"person": person, "tool": "rows", "arguments": arguments, "every": "20s"});
        text(&watcher.post_watch(wish).await.ok()["id"])
    };
    for watch in join_all((0..WATCHES).map(make)).await {
        while watcher.show(&watch).await["state"] != "active" {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
    answer_with(&source, ROWS + 1).await;
    while watcher.relay.count() < WATCHES {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }

    let expected = format!("added id: {ROWS}, ok: true (source)");
    assert_eq!(watcher.relay.taken(|mail| mail.subject.clone()), vec![expected; WATCHES]);
    let peak = watcher.memory_mib("VmHWM");
    println!("{what}: a result of {mib:.1} MiB; {idle:.0} MiB idle, {peak:.0} MiB at the peak");
}

/// Gives the answer's size in MiB.
async fn answer_with(source: &MockServer, rows: usize) -> f64 {
    let rows = Vec::from_iter((0..rows).map(|id| format!(r#"{{"id":{id},"ok":true}}"#))).join(",");
    let answer = format!(r#"{{"result":{{"structuredContent":{{"rows":[{rows}]}}}}}}"#);
    let mib = answer.len() as f64 / f64::from(1 << 20);
    let tools = json!([{"name": "rows", "annotations": {"readOnlyHint": true}}]);
    let offers = json!({"result": {"capabilities": {"tools": {}}, "tools": tools}});

    source.reset().await;
    let with_rows = ResponseTemplate::new(200).set_body_raw(answer, "application/json");
    Mock::given(header("mcp-method", "tools/call")).respond_with(with_rows).mount(source).await;
    Mock::given(any())
        .respond_with(ResponseTemplate::new(200).set_body_json(offers))
        .mount(source)
        .await;
    mib
}
