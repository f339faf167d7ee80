//! One caller cannot use the office up, and gets no further than their token allows.

use std::{collections::HashSet, fs};

use reqwest::{Method, RequestBuilder};
use tokio::task::JoinSet;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use crate::support::*;

async fn echoing_callback() -> MockServer {
    let server = MockServer::builder().start().await;
    let echo = |request: &Request| {
        let challenge = request.body_json::<Value>().unwrap()["challenge"].take();
        ResponseTemplate::new(200).set_body_json(json!({"challenge": challenge}))
    };
    Mock::given(any()).respond_with(echo).mount(&server).await;
    server
}

fn legacy(office: &Office, method: Method, token: &str) -> RequestBuilder {
    request(method, office.url("/mcp"))
        .header("accept", "application/json, text/event-stream")
        .bearer_auth(token)
}

fn initialize(office: &Office, token: &str, name: &str) -> RequestBuilder {
    let client = json!({"name": name, "version": "1"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    legacy(office, Method::POST, token)
        .json(&json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}))
}

async fn open_session(office: &Office, token: &str) -> String {
    let opened = send(initialize(office, token, "test")).await;
    let session = opened.headers["mcp-session-id"].to_str().unwrap().to_owned();
    assert!(is_open(office, token, &session).await);
    session
}

async fn is_open(office: &Office, token: &str, session: &str) -> bool {
    let message = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let post = legacy(office, Method::POST, token).header("mcp-session-id", session);
    send(post.json(&message)).await.status == 202
}

async fn open_stream(office: &Office, token: &str, session: &str) -> reqwest::Response {
    let get = legacy(office, Method::GET, token).header("mcp-session-id", session);
    get.send().await.unwrap().error_for_status().unwrap()
}

#[tokio::test]
async fn only_a_watchers_token_has_webhooks_sent_to_a_private_address_and_only_to_the_watcher() {
    let (watcher, other) = (echoing_callback().await, echoing_callback().await);
    let handoff = format!("handoff = {{ watcher_url = '{}', source = 'office' }}", watcher.uri());
    let mut office = Office::start_with(Mode::Process, &handoff).await;
    office.reconfigure("network.allow = ['127.0.0.0/8']", "").await;
    let application = office.application_under_review().await;
    let subscribe = async |token, callback: &MockServer| {
        let url = format!("{}/hooks/office", callback.uri());
        let secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
        let params = json!({
            "name": "permit.decision", "arguments": {"application_id": application.id},
            "delivery": {"mode": "webhook", "url": url, "secret": secret},
        });
        office.rpc(token, "events/subscribe", params).await["error"].take()
    };
    let posts = async |server: &MockServer| server.received_requests().await.unwrap().len();

    for (token, callback) in
        [(&office.citizen, &watcher), (&office.citizen, &other), (&office.watcher, &other)]
    {
        assert_mentions(subscribe(token, callback).await, "network.allow");
    }
    assert_eq!([posts(&watcher).await, posts(&other).await], [0, 0]);

    assert_eq!(subscribe(&office.watcher, &watcher).await, Value::Null);
    office.approve(&application).await;
    eventually("the event", async || (posts(&watcher).await == 2).then_some(())).await;
}

#[tokio::test]
async fn the_config_that_init_writes_allows_no_range() {
    let folder = tempfile::tempdir().unwrap();
    let office =
        async |arguments| run(env!("CARGO_BIN_EXE_permit-office"), folder.path(), arguments).await;

    assert!(office(&["init", "."]).await.succeeded);

    let config = fs::read_to_string(folder.path().join("office.toml")).unwrap();
    assert!(!config.lines().any(|line| line.starts_with("allow")), "{config}");
}

#[tokio::test]
async fn a_jwt_without_the_scope_is_refused_and_told_which_to_ask_for() {
    let issuer = Issuer::start().await;
    let config = format!(
        "sign_in.citizens = {{ issuer = '{0}', client_id = 'office', scopes = ['permits'] }}
         sign_in.clerks = {{ issuer = '{0}', client_id = 'desk', scopes = ['desk'], subjects = ['ada'] }}",
        issuer.url()
    );
    let office = Office::start_with(Mode::Process, &config).await;
    let list = async |changes| {
        let token = issuer.token(&office, changes);
        send(office.rpc_request("tools/list", json!({})).bearer_auth(token)).await
    };
    let application = office.application_under_review().await;
    let decide = async |scope| {
        let token = issuer.token(&office, json!({"aud": office.url("/v1"), "scope": scope}));
        let url = office.url(&format!("/v1/applications/{}/decision", application.id));
        send(request(Method::POST, url).bearer_auth(token).json(&json!({"decision": "APPROVED"})))
            .await
    };

    let metadata = office.url("/.well-known/oauth-protected-resource/mcp");
    for scope in [Value::Null, json!("openid permits:read")] {
        let refusal = list(json!({"scope": scope})).await;
        refusal.is_problem(403, "`permits`");
        assert_eq!(
            refusal.headers["www-authenticate"],
            format!(
                r#"Bearer resource_metadata="{metadata}", scope="permits", error="insufficient_scope""#
            )
        );
    }
    list(json!({"scope": null, "scp": ["permits"]})).await.ok();
    let refusal = decide("permits").await;
    refusal.is_problem(403, "`desk`");
    assert_eq!(
        refusal.headers["www-authenticate"],
        r#"Bearer scope="desk", error="insufficient_scope""#
    );
    decide("desk").await.ok();
}

#[tokio::test]
async fn a_citizen_gets_ten_unpaid_holds_however_many_they_ask_for_at_once() {
    let mut office = Office::start_with(Mode::Process, "").await;
    let unset = permit_office::SAMPLE_CATALOGUE.replace("max_unpaid_holds = 10", "");
    fs::write(office.folder.path().join("catalogue.toml"), unset).unwrap();
    office.restart().await;
    let assistant = office.assistant().await;
    let first = assistant.apply().await;
    for _ in 1..9 {
        assistant.apply().await;
    }
    let call = |name: &str, arguments: Value| {
        let call = json!({"name": name, "arguments": arguments});
        send(office.named_request("tools/call", call).bearer_auth(&office.citizen))
    };
    let (common, mut racers) = (assistant.parcel("Mill Common").await, JoinSet::new());

    for hour in 10..20 {
        let plan = assistant.festival().to_string();
        let plan = plan
            .replace("T14:00", &format!("T{hour}:01"))
            .replace("T22:00", &format!("T{hour}:31"));
        let select = call("select_permit_type", serde_json::from_str(&plan).unwrap());
        let commit = call("commit_location", common.clone());
        racers.spawn(async move {
            select.await;
            commit.await.json["result"]["structuredContent"]["committed"] == true
        });
    }

    assert_eq!(racers.join_all().await.into_iter().filter(|&won| won).count(), 1);
    let mut evening = assistant.festival();
    evening["starts_at"] = text(&evening["starts_at"]).replace("T14", "T21").into();
    assistant.succeed("select_permit_type", evening).await;
    let refused = assistant.call("commit_location", common.clone()).await;
    assert_mentions(&refused["reasons"], "at most 10 places without having paid");
    office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await.apply().await;
    assistant.succeed("withdraw_application", json!({"application_id": first.id})).await;
    assistant.succeed("commit_location", common).await;
}

#[tokio::test]
async fn a_caller_with_too_many_sessions_loses_their_own_idlest() {
    let office = Office::start_with(Mode::Process, "").await;
    let (citizen, neighbour) = (&office.citizen, &office.neighbour);
    let neighbours = open_session(&office, neighbour).await;
    let listening = open_session(&office, citizen).await;
    let _stream = open_stream(&office, citizen, &listening).await;
    let mut sessions = Vec::new();
    for _ in 1..100 {
        sessions.push(open_session(&office, citizen).await);
    }
    assert!(is_open(&office, citizen, &sessions[0]).await);

    open_session(&office, citizen).await;

    assert!(!is_open(&office, citizen, &sessions[1]).await);
    for (token, kept) in [(citizen, &sessions[0]), (citizen, &listening), (neighbour, &neighbours)]
    {
        assert!(is_open(&office, token, kept).await);
    }
}

#[tokio::test]
async fn a_session_does_not_pile_up_its_answers() {
    let office = Office::start_with(Mode::Process, "").await;
    let session = open_session(&office, &office.citizen).await;
    let to = |method| legacy(&office, method, &office.citizen).header("mcp-session-id", &session);
    let list = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"});
    let answer = send(to(Method::POST).json(&list)).await.text;
    assert_mentions(&answer, "commit_location");

    let first_event = answer.lines().find_map(|line| line.strip_prefix("id: ")).unwrap();
    let again = send(to(Method::GET).header("last-event-id", first_event)).await;

    assert!(!again.text.contains("commit_location"));
    assert!(is_open(&office, &office.citizen, &session).await);
}

#[tokio::test]
async fn a_full_office_ends_a_session_of_whoever_has_most() {
    let office = Office::start_with(Mode::InProcess, "limits.sessions = 4").await;
    let mut sessions = Vec::new();
    for token in
        [&office.neighbour, &office.citizen, &office.citizen, &office.citizen, &office.clerk]
    {
        sessions.push((token, open_session(&office, token).await));
    }

    for (nth, (token, session)) in sessions.iter().enumerate() {
        assert_eq!(is_open(&office, token, session).await, nth != 1, "session {nth}");
    }
}

#[tokio::test]
async fn a_caller_has_only_so_many_requests_and_streams_under_way() {
    let office = Office::start_with(Mode::InProcess, "limits.requests_at_once = 2").await;
    let mut streams = Vec::new();
    for _ in 0..2 {
        let session = open_session(&office, &office.citizen).await;
        streams.push(open_stream(&office, &office.citizen, &session).await);
    }
    let list = |token| send(office.rpc_request("tools/list", json!({})).bearer_auth(token));

    list(&office.citizen).await.is_problem(429, "2 requests and streams");
    list(&office.neighbour).await.ok();

    streams.pop();
    eventually("a place", async || (list(&office.citizen).await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn large_bodies_are_all_served_but_not_one_that_would_swell_or_be_kept() {
    let office = Office::start_with(Mode::Process, "").await;
    let list = |padding: Value| {
        let list = office.rpc_request("tools/list", json!({"padding": padding}));
        send(list.bearer_auth(&office.citizen))
    };

    let at_once = JoinSet::from_iter((0..12).map(|_| list("x".repeat(200_000).into())));

    let statuses = HashSet::<_>::from_iter(at_once.join_all().await.iter().map(|it| it.status));
    assert_eq!(statuses, [200].into());
    list(vec![0; 10_000].into()).await.is_problem(413, "10000 keys and values");
    send(initialize(&office, &office.citizen, &"x".repeat(200_000)))
        .await
        .is_problem(413, "initialize is too large");
}
