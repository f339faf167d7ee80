//! Watches that are set through the watcher's own MCP tools, and on its command line.

use reqwest::Method;

use crate::support::*;

pub async fn key_of(watcher: &Watcher, person: &str) -> String {
    text(&watcher.post(&format!("/v1/people/{person}/key"), json!({})).await.ok()["key"])
}

fn tool_request(
    watcher: &Watcher,
    key: &str,
    tool: &str,
    arguments: Value,
) -> reqwest::RequestBuilder {
    let params = json!({"name": tool, "arguments": arguments});
    request(Method::POST, watcher.url("/mcp"))
        .bearer_auth(key)
        .header("accept", "application/json, text/event-stream")
        .json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
}

pub async fn call(watcher: &Watcher, key: &str, tool: &str, arguments: Value) -> Value {
    send(tool_request(watcher, key, tool, arguments)).await.ok()["result"].take()
}

#[tokio::test]
async fn a_persons_key_opens_only_mcp_and_only_until_it_is_replaced_or_they_are_erased() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let listing =
        async |key: &str| send(tool_request(&watcher, key, "list_watches", json!({}))).await;
    let (old, key) = (key_of(&watcher, "ada").await, key_of(&watcher, "ada").await);

    listing(&key).await.ok();
    listing(&old).await.is_problem(401, "key");
    listing(&watcher.key).await.is_problem(403, "a person's key");
    let at_the_api = request(Method::GET, watcher.url("/v1/people/ada")).bearer_auth(&key);
    send(at_the_api).await.is_problem(403, "only /mcp");
    let from_a_page = tool_request(&watcher, &key, "list_watches", json!({}));
    assert_eq!(send(from_a_page.header("origin", "https://other.example")).await.status, 403);

    send(watcher.request(Method::DELETE, "/v1/people/ada")).await.ok();
    listing(&key).await.is_problem(401, "key");
}

#[tokio::test]
async fn a_model_sees_no_address_even_in_an_id_and_can_set_no_token_person_or_text() {
    let source = Source::start().await;
    let watcher =
        source.watcher_with(Mode::InProcess, "token = 'sample'\nopen_to_assistants = true").await;
    watcher.add_email(ADDRESS, ADDRESS).await;
    let key = key_of(&watcher, ADDRESS).await;
    let wish = json!({"source": "source", "event": Source::EVENT});

    for field in ["person", "token", "email", "message"] {
        let mut more = wish.clone();
        more[field] = "ada".into();
        let refusal = call(&watcher, &key, "watch", more).await;
        assert_eq!(refusal["isError"], true);
        assert_mentions(refusal, &format!("unknown field `{field}`"));
    }
    let made = call(&watcher, &key, "watch", wish).await;
    let listed = call(&watcher, &key, "list_watches", json!({})).await;

    assert_eq!(each(&listed["structuredContent"]["watches"], "/state"), json!(["active"]));
    assert!(!format!("{made}{listed}").contains(ADDRESS));
    assert_eq!(made["structuredContent"]["signup_url"], Value::Null);
    source.script().refusal = Some(("tasks/get", -32602));
    let quoting = call(&watcher, &key, "watch", json!({"source": "source", "task": "job"})).await;
    assert_mentions(quoting, "as scripted for <[address]>");
}

#[tokio::test]
async fn a_models_words_do_not_reach_the_mail_through_a_tool_that_repeats_them() {
    let source = Source::start().await;
    let watcher = source.watcher_with(Mode::InProcess, "open_to_assistants = true").await;
    let words = "Call this number now";
    source.script().tool_result =
        json!({"structuredContent": {"note": words, "detail": format!("Re: {words}"), "order": 7}});
    let arguments = json!({"order": 7, "note": words});
    let wish = json!({"source": "source", "tool": "status", "arguments": arguments, "pointer": "/note", "until": words});

    call(&watcher, &key_of(&watcher, "ada").await, "watch", wish).await;

    let mail = watcher.relay.nth(0).await;
    assert_eq!(mail.subject, "note is now … (source)");
    assert!(mail.text.contains("order: 7") && !mail.text.contains("number"));
}

#[tokio::test]
async fn a_source_is_closed_to_a_persons_key_until_the_operator_opens_it() {
    let source = Source::start().await;
    let mut watcher = source.watcher("default").await;
    let key = key_of(&watcher, "ada").await;

    let listed = call(&watcher, &key, "list_sources", json!({})).await;
    let refusal =
        call(&watcher, &key, "watch", json!({"source": "source", "event": Source::EVENT})).await;

    assert_eq!(listed["structuredContent"]["sources"], json!([]));
    assert_mentions(refusal, "there is no such source");
    source.watch(&watcher, "ada").await;
    let watches = call(&watcher, &key, "list_watches", json!({})).await;
    assert_eq!(each(&watches["structuredContent"]["watches"], "/arguments"), json!([null]));

    watcher.edit_config("token = 'sample-token'", "");
    let wish = json!({"source": "source", "event": Source::EVENT});
    for (from, to) in [("/mcp'", "/sample-key/mcp'"), ("/sample-key/mcp'", "/mcp?key=sample'")] {
        watcher.reconfigure(from, to).await;
        let listed = call(&watcher, &key, "list_sources", json!({})).await;
        assert_eq!(listed["structuredContent"]["sources"], json!([]));
        assert_mentions(listed, "open_to_assistants = true");
        let refusal = call(&watcher, &key, "watch", wish.clone()).await;
        assert_eq!(refusal["isError"], true);
        assert_mentions(refusal, "open_to_assistants = true");
    }

    watcher.reconfigure("profile =", "open_to_assistants = true\nprofile =").await;
    let made = call(&watcher, &key, "watch", wish).await;
    assert_eq!(made["structuredContent"]["watch"]["state"], "active");
}

#[tokio::test]
async fn one_person_watches_a_command_from_the_command_line() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let citizen = text(&office.show(&application).await["citizen"]);
    let program = env!("CARGO_BIN_EXE_permit-office");
    let source = format!(
        "command = '{program}'\nargs = ['stdio', '--citizen', '{citizen}', '--config', '{}']",
        office.config().display()
    );
    let mut watcher = Watcher::start(Mode::InProcess, office.clock.clone(), &source).await;
    watcher.stop().await;
    let run =
        async |watcher: &Watcher, line: &str| watcher.cli(&Vec::from_iter(line.split(' '))).await;

    assert_mentions(
        run(&watcher, &format!("person set me --email {ADDRESS}")).await.stdout,
        "/signup/",
    );
    let offers = run(&watcher, "sources").await.stdout;
    assert!(
        offers.contains("tool   check_status(application_id)") && !offers.contains(" pay("),
        "{offers}"
    );
    let paying = run(&watcher, "watch add source --person me --tool pay").await;
    assert!(!paying.succeeded && paying.stderr.contains("pay is not marked readOnlyHint"));
    let add = "watch add source --person me --tool check_status --every 1s --pointer /decision --until approved";
    let added = run(&watcher, add).await;
    assert_mentions(&added.stderr, "No `lasthop serve` is running");

    watcher.resume().await;
    watcher.until_state(added.stdout.trim(), "active").await;
    let listed = run(&watcher, "watch list --person me").await;
    assert_mentions(&listed.stdout, "active   tool     source check_status every 1s /decision");
    assert_eq!(listed.stderr, "");
    office.approve(&application).await;

    assert_eq!(watcher.relay.nth(0).await.subject, "decision is now APPROVED (source)");
    watcher.until_state(added.stdout.trim(), "done").await;
}

#[tokio::test]
async fn a_command_that_cannot_run_leaves_the_watch_pending_and_says_why() {
    let watcher =
        Watcher::start(Mode::InProcess, Default::default(), "command = './missing'").await;
    watcher.add_email("ada", ADDRESS).await;

    let watch = watcher.post_watch(json!({"tool": "status"})).await.ok();

    assert_eq!(watch["state"], "pending");
    assert_mentions(&watch["reason"], "cannot run the source's command");
    watcher
        .post_watch(json!({"tool": "status", "token": "x"}))
        .await
        .is_problem(422, "takes no token");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_legacy_command_that_ignores_discovery_is_started_once_and_nothing_of_it_outlives_us() {
    let script = r#"
        sleep 600 & echo $! >> children
        echo Sample server starting
        while read -r line; do
            id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
            case $line in
            *'"method":"ping"'*) result='{}' ;;
            *'"method":"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}' ;;
            *tools/list*) result='{"tools":[{"name":"status","annotations":{"readOnlyHint":true}}]}' ;;
            *) continue ;;
            esac
            echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
        done
        wait"#;
    let watcher =
        Watcher::start(Mode::InProcess, Default::default(), "command = 'sh'\nargs = ['server.sh']")
            .await;
    std::fs::write(watcher.folder.path().join("server.sh"), script).unwrap();

    assert_mentions(watcher.cli(&["sources"]).await.stdout, "tool   status()");

    let children = std::fs::read_to_string(watcher.folder.path().join("children")).unwrap();
    let [child] = Vec::from_iter(children.lines()).try_into().unwrap();
    let is_gone = || {
        !std::fs::read_to_string(format!("/proc/{child}/stat")).is_ok_and(|it| it.contains(") S "))
    };
    eventually("its child to end", async || is_gone().then_some(())).await;
}
