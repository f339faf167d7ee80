//! Servers that the official clients can reach, each with its own quirk.

use std::process::Stdio;

use lasthop_db::Clock;
use wiremock::{
    Mock, MockServer, Request, Respond, ResponseTemplate,
    matchers::{any, body_partial_json, body_string_contains, header, header_regex, path},
};

use crate::support::{polling::*, *};

/// Of the legacy era, with one tool, one resource and no subscriptions.
fn legacy(request: &Request) -> ResponseTemplate {
    let Ok(call) = request.body_json::<Value>() else { return ResponseTemplate::new(405) };
    let mut answer = json!({"jsonrpc": "2.0", "id": call["id"]});
    answer["result"] = match (call["method"].as_str().unwrap(), call["params"]["uri"].as_str()) {
        ("initialize", _) => {
            let capabilities = json!({"tools": {}, "resources": {}, "tasks": {}});
            json!({"protocolVersion": "2025-11-25", "capabilities": capabilities})
        }
        ("notifications/initialized", _) => return ResponseTemplate::new(202),
        ("tools/list", _) => {
            json!({"tools": [{"name": "status", "annotations": {"readOnlyHint": true}}]})
        }
        ("tools/call", _) => in_text("open"),
        ("resources/list", _) => json!({"resources": [{"name": "Stock", "uri": "shop://stock"}]}),
        ("resources/read", Some("shop://stock")) => {
            json!({"contents": [{"text": r#"{"kettles": 3}"#}]})
        }
        (method, _) => {
            let (code, message) = match method {
                "tasks/get" => (-32602, "Task not found"),
                "resources/read" => (-32002, "Resource not found"),
                _ => (-32601, "Method not found"),
            };
            answer["error"] = json!({"code": code, "message": message});
            Value::Null
        }
    };
    ResponseTemplate::new(200).insert_header("mcp-session-id", "sample").set_body_json(answer)
}

async fn server_with(mocks: impl IntoIterator<Item = Mock>) -> MockServer {
    let server = MockServer::builder().start().await;
    for mock in mocks {
        mock.mount(&server).await;
    }
    server
}

fn otherwise(answer: impl Respond + 'static) -> Mock {
    Mock::given(any()).respond_with(answer)
}

async fn watcher_of(server: &MockServer, keys: &str) -> Watcher {
    let source = format!("url = '{}/mcp'\n{keys}", server.uri());
    let watcher = Watcher::start(Mode::InProcess, Clock::default(), &source).await;
    watcher.add_email("ada", ADDRESS).await;
    watcher
}

async fn dry_run(server: &MockServer, keys: &str) -> Answer {
    watcher_of(server, keys).await.post_watch(json!({"tool": "status", "dry_run": true})).await
}

#[tokio::test]
async fn headers_are_sent_as_they_are_written() {
    for (name, value) in
        [("X-API-Key", "k"), ("Authorization", "Sentry-Bearer k"), ("Authorization", "Basic aDpr")]
    {
        let with_key = Mock::given(header(name, value)).respond_with(legacy);
        let server = server_with([with_key, otherwise(ResponseTemplate::new(401))]).await;

        assert_eq!(
            dry_run(&server, &format!("headers.{name} = '{value}'")).await.ok()["reading"],
            "open"
        );
        dry_run(&server, "").await.is_problem(422, "401");
    }
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_origin() {
    let to = |url: String| {
        Mock::given(path("/mcp"))
            .respond_with(ResponseTemplate::new(307).insert_header("location", url))
    };
    let server = server_with([to("/mcp/".into()), otherwise(legacy)]).await;
    assert_eq!(dry_run(&server, "").await.ok()["reading"], "open");

    let elsewhere = server_with([otherwise(legacy)]).await;
    let server = server_with([to(elsewhere.uri())]).await;
    dry_run(&server, "headers.X-API-Key = 'k'").await.is_problem(422, "within the origin");
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_server_that_chokes_on_discovery_is_greeted_the_old_way() {
    for status in [200, 403, 500, 501] {
        let discovery = Mock::given(body_partial_json(json!({"method": "server/discover"})));
        let choking = discovery.respond_with(ResponseTemplate::new(status).set_body_string("no"));
        let server = server_with([choking, otherwise(legacy)]).await;

        assert_eq!(dry_run(&server, "token = 'k'").await.ok()["reading"], "open", "{status}");
    }
}

#[tokio::test]
async fn client_credentials_name_the_resource_unless_the_server_refuses_that() {
    for (wants_resource, wants_basic) in [(true, false), (false, false), (true, true)] {
        let server =
            server_with([Mock::given(header("authorization", "Bearer t")).respond_with(legacy)])
                .await;
        let resource = format!(
            "resource={}",
            lasthop_serve::public_url::escape(&format!("{}/mcp", server.uri()))
        );
        let give = move |request: &Request| {
            let has_resource = String::from_utf8_lossy(&request.body).contains(&resource);
            match (has_resource, request.headers.contains_key("authorization"))
                == (wants_resource, wants_basic)
            {
                true => ResponseTemplate::new(200).set_body_json(json!({"access_token": "t"})),
                false => ResponseTemplate::new(400),
            }
        };
        Mock::given(body_string_contains("client_credentials"))
            .respond_with(give)
            .mount(&server)
            .await;

        let keys = format!(
            "oauth = {{ token_url = '{}/token', client_id = 'a', client_secret = 'b' }}",
            server.uri()
        );
        assert_eq!(dry_run(&server, &keys).await.ok()["reading"], "open");
    }
}

#[tokio::test]
async fn the_operators_proxy_is_used_except_for_this_machine() {
    let proxy =
        server_with([Mock::given(header_regex("host", "^tracker.invalid")).respond_with(legacy)])
            .await;
    let server = server_with([otherwise(legacy)]).await;
    let watcher = watcher_of(&server, "[sources.remote]\nurl = 'http://tracker.invalid/mcp'").await;

    let mut command = watcher.command(&["sources"]);
    command.env("HTTP_PROXY", proxy.uri()).env_remove("NO_PROXY").env_remove("no_proxy");
    let listed = command.stderr(Stdio::inherit()).output().await.unwrap().stdout;

    assert_eq!(String::from_utf8(listed).unwrap().matches("tool   status()").count(), 2);
}

#[tokio::test]
async fn tasks_that_belong_to_a_session_are_not_offered_and_are_refused_with_the_reason() {
    let server = server_with([otherwise(legacy)]).await;
    let watcher = watcher_of(&server, "").await;

    assert_eq!(watcher.get("/v1/sources").await.ok()["sources"][0]["tasks"], false);
    watcher.post_watch(json!({"task": "job-7"})).await.is_problem(422, "for each session");
}

#[tokio::test]
async fn a_resource_is_read_like_a_tools_result() {
    let server = server_with([otherwise(legacy)]).await;
    let watcher = watcher_of(&server, "").await;
    let listed = watcher.get("/v1/sources").await.ok();
    assert_eq!(each(&listed["sources"][0]["resources"], "/name"), json!(["shop://stock"]));

    let wish = json!({"resource": "shop://stock", "pointer": "/kettles", "when": {"below": 5}});
    let made = watcher.post_watch(wish).await.ok();

    assert_eq!(
        [&made["resource"], &made["mode"], &made["reading"]],
        [&json!("shop://stock"), &json!("poll"), &json!(3)]
    );
    assert_eq!(watcher.relay.nth(0).await.subject, "kettles is now 3 (source)");
    watcher
        .post_watch(json!({"resource": "shop://gone"}))
        .await
        .is_problem(422, "Resource not found");
    watcher.post_watch(json!({"resource": "shop://{item}"})).await.is_problem(422, "filled in");
    let awaited =
        watcher.post_watch(json!({"resource": "shop://gone", "when": {"succeeds": true}}));
    assert_eq!(awaited.await.ok()["holds"], false);
}

#[tokio::test]
async fn a_uri_that_a_model_wrote_stays_out_of_the_message() {
    let server = server_with([otherwise(legacy)]).await;
    let watcher = watcher_of(&server, "open_to_assistants = true").await;
    let key = crate::assistants::key_of(&watcher, "ada").await;
    let wish = json!({"source": "source", "resource": "shop://call-555-0100-now", "when": {"succeeds": false}});

    crate::assistants::call(&watcher, &key, "watch", wish).await;

    let mail = watcher.relay.nth(0).await;
    assert!(!format!("{} {}", mail.subject, mail.text).contains("555-0100"), "{}", mail.text);
}
