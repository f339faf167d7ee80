//! The channels that others can read: ntfy, webhooks and commands.

use std::fs;

use reqwest::Method;

use crate::support::{polling::*, *};

async fn with_a_command(keys: &str) -> Watcher {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_tables(&format!("commands.sample = {{ {keys} }}")).await;
    watcher
}

async fn first_try(watcher: &Watcher, person: &str) -> Value {
    let notice = watcher.tell(person, "Sample").await;
    let tried = async || {
        Some(watcher.get(&notice).await.ok()["deliveries"][0].take())
            .filter(|it| !it["reason"].is_null())
    };
    eventually("an attempt", tried).await
}

#[tokio::test]
async fn a_permits_details_reach_neither_the_channel_nor_its_page_and_nothing_leads_to_the_settings()
 {
    let office = Office::start().await;
    let mut watcher = Watcher::beside(&office, Mode::InProcess).await;
    let (ntfy, application) =
        (watcher.turn_on_ntfy().await, office.application_under_review().await);
    let program = watcher.add_webhook("ada", 200).await;
    watcher.add_contact("ada", json!({"ntfy": {"topic": "sample-topic"}})).await.ok();
    watcher.watch_application("ada", &application).await;

    office
        .decide(&application, json!({"decision": "DENIED", "detail": "Sample private reason"}))
        .await
        .ok();

    let (published, posted) = (ntfy.nth(0).await, program.nth(0).await);
    assert_eq!(
        (&published["topic"], &published["title"]),
        (&json!("sample-topic"), &json!("Your application is denied"))
    );
    let seen_url = text(&published["actions"][0]["url"]);
    let mut shown = vec![published.to_string(), posted.to_string()];
    let pages = [
        Page::open(seen_url.trim_end_matches("/opened")).await,
        Page::open(&text(&posted["page"])).await,
    ];
    for page in pages {
        shown.extend([page.says(200, "is denied").submit("", &[]).await.html, page.html]);
    }
    for text in shown {
        assert!(!text.contains("private reason") && !text.contains("/manage"), "{text}");
    }
}

#[tokio::test]
async fn the_sign_up_page_makes_one_topic_however_often_it_is_tapped() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let (ntfy, page) = (watcher.turn_on_ntfy().await, watcher.signup_page("bob").await);

    page.submit("/ntfy", &[]).await;
    let shown = page.submit("/ntfy", &[]).await;

    watcher.tell("bob", "Sample").await;
    let topic = text(&ntfy.nth(0).await["topic"]);
    assert_eq!(watcher.contact_states("bob").await, json!(["active"]));
    shown.says(200, &format!("{}/{topic}", ntfy.0.uri()));
    shown.follow("/manage/").await.lacks(&topic).follow("/topic?").await.says(200, &topic);
    assert!(!watcher.cli(&["why", "bob"]).await.stdout.contains(&topic));
    send(watcher.request(Method::DELETE, "/v1/people/bob")).await.ok();
    assert!(!watcher.stores(&topic).await);
}

#[tokio::test]
async fn a_host_that_names_no_topic_gets_one_and_the_same_again() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_contact("ada", json!({"ntfy": {}})).await.is_problem(422, "no [ntfy] table");
    watcher.turn_on_ntfy().await;
    let add = async |person| watcher.add_contact(person, json!({"ntfy": {}})).await.ok();

    let first = add("ada").await;
    let email = text(&watcher.get("/v1/people/ada").await.ok()["contacts"][0]["id"]);
    send(watcher.request(Method::DELETE, &format!("/v1/people/ada/contacts/{email}"))).await.ok();
    let (again, other) = (add("ada").await, add("bob").await);

    assert!(first == again && first["topic"] != other["topic"]);
    assert!(text(&first["url"]).ends_with(&text(&first["topic"])));
    watcher
        .add_contact("ada", json!({"ntfy": {"topic": "a/b"}}))
        .await
        .is_problem(422, "ntfy.topic");
}

#[tokio::test]
async fn someone_who_has_only_ntfy_approves_a_new_contact_without_the_settings_page() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let ntfy = watcher.turn_on_ntfy().await;
    watcher.add_contact("bob", json!({"ntfy": {}})).await.ok();
    watcher.signup_page("bob").await.submit("/email", &[("email", "sample.bob@example.org")]).await;

    let asking = Page::open(&text(&ntfy.nth(0).await["click"])).await;
    assert_eq!(watcher.relay.count(), 0);
    asking
        .lacks("/manage")
        .submit("/approve", &[])
        .await
        .says(200, "It is approved")
        .lacks("/manage");

    watcher.mail_about("Confirm your email").await;

    watcher.signup_page("bob").await.submit("/ntfy", &[]).await;
    let asking = Page::open(&text(&ntfy.nth(1).await["click"])).await;
    asking.submit("/approve", &[("refuse", "")]).await.says(200, "It has been removed");
    assert_eq!(watcher.contact_states("bob").await, json!(["active", "unconfirmed"]));
}

#[tokio::test]
async fn a_code_for_signing_in_goes_to_no_shared_channel() {
    let tracker = Tracker::start().await;
    let watcher = tracker.watcher("open_to_assistants = true").await;
    let program = watcher.add_webhook("ada", 200).await;
    watcher.tell("ada", "Sample").await;
    let (settings, tab) =
        (Page::open(&watcher.relay.nth(0).await.link("/manage/")).await, Tab::default());

    tab.submit(&tab.open(&settings.follow("/login?").await.url).await, &[]).await;

    let code = watcher.mail_about("is your code").await.subject[..9].to_owned();
    let notices = watcher.get("/v1/people/ada/notices").await;
    assert_eq!(each(&notices.json["notices"][1]["deliveries"], "/kind"), json!(["email"]));
    assert!(!notices.text.contains(&code));
    let download = settings.follow("/data").await.html;
    assert!(
        download.contains(&program.0.uri())
            && !download.contains("whsec_")
            && !download.contains("sample-path")
    );
}

#[tokio::test]
async fn a_webhook_is_signed_has_the_events_data_and_keeps_its_id_on_a_retry() {
    let (source, watcher, _) = Source::watched("default").await;
    let program = watcher.add_webhook("ada", 500).await;

    source.tell("e1", json!({"status": "green"})).await;
    let first = program.nth(0).await;
    watcher.clock.advance(SECOND * 3);

    assert_eq!((&first["data"], &program.nth(1).await), (&json!({"status": "green"}), &first));
    let request = &program.0.received_requests().await.unwrap()[0];
    standardwebhooks::Webhook::new(Listener::SECRET)
        .unwrap()
        .verify(&request.body, &request.headers)
        .unwrap();
    assert_eq!(request.headers["webhook-id"], text(&first["id"]));
}

#[tokio::test]
async fn a_webhook_is_under_the_guard() {
    let (mut watcher, program) =
        (Watcher::alone(Mode::InProcess).await, Listener::answering(200).await);
    watcher.add_contact("bob", program.as_webhook()).await.ok();
    watcher.reconfigure("['127.0.0.0/8']", "[]").await;

    watcher.add_contact("cem", program.as_webhook()).await.is_problem(422, "network.allow");
    assert_mentions(&first_try(&watcher, "bob").await["reason"], "network.allow");
    assert_eq!(program.count().await, 0);
}

#[tokio::test]
async fn quiet_hours_hold_them() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let program = watcher.add_webhook("bob", 200).await;
    let hour =
        |from_now: i32| (watcher.clock.now() + HOUR * from_now).strftime("%H:%M").to_string();
    let hours = json!({"time_zone": "UTC", "quiet_hours": {"from": hour(-1), "until": hour(1)}});
    watcher.put_person("bob", hours).await.ok();

    assert_mentions(&first_try(&watcher, "bob").await["reason"], "quiet hours");
    watcher.clock.advance(HOUR);
    program.nth(0).await;
}

#[tokio::test]
async fn a_notices_text_reaches_a_command_as_text() {
    let script = r#"printf "%s\n" "$@" > arguments; cat > input"#;
    let watcher = with_a_command(&format!(
        "run = ['sh', '-c', '{script}', 'sh', '{{title}}', '{{body}}', '{{link}}', '{{to}}']"
    ))
    .await;
    for (command, fault) in [
        (json!({"name": "other"}), "[commands.other]"),
        (json!({"name": "sample", "to": "-x"}), "command.to"),
    ] {
        watcher.add_contact("bob", json!({"command": command})).await.is_problem(422, fault);
    }
    watcher.add_contact("bob", json!({"command": {"name": "sample", "to": "a b"}})).await.ok();
    let words = json!({"title": "--help; $(touch made) {body}", "body": "@input `touch made`", "link": "https://a.example/?a&b"});

    let notice = watcher.post_notice("bob", "key", words.clone()).await.ok();

    watcher.until_notice(&format!("/v1/notices/{}", notice["id"]), "state", json!(["sent"])).await;
    let read = |name| fs::read_to_string(watcher.folder.path().join(name));
    assert_eq!(
        read("arguments").unwrap(),
        " --help; $(touch made) {body}\n @input `touch made`\nhttps://a.example/?a&b\na b\n"
    );
    let input: Value = serde_json::from_str(&read("input").unwrap()).unwrap();
    assert!(
        ["title", "body", "link"].iter().all(|field| input[field] == words[field])
            && read("made").is_err()
    );
}

#[tokio::test]
async fn a_question_brings_its_page_to_a_command_that_takes_no_link() {
    let watcher =
        with_a_command(r#"run = ['sh', '-c', 'printf %s "$0" > "$1"', '{body}', '{to}']"#).await;
    let adding = ["person", "set", "bob", "--command", "sample", "--to", "body"];
    assert_mentions(watcher.cli(&adding[..5]).await.stderr, "give --to");
    watcher.cli(&adding).await;

    let notice = watcher
        .post_notice("bob", "key", json!({"title": "Sample?", "choices": ["Yes"]}))
        .await
        .ok();

    watcher.until_notice(&format!("/v1/notices/{}", notice["id"]), "state", json!(["sent"])).await;
    let body = fs::read_to_string(watcher.folder.path().join("body")).unwrap();
    Page::open(body.lines().last().unwrap()).await.says(200, "Your first answer stands");
}

#[tokio::test]
async fn a_commands_exit_status_is_the_outcome() {
    let watcher = with_a_command("run = ['sh', '-c', 'exit $0', '{to}']").await;
    for (status, state, attempts, contact) in [
        ("1", "queued", 1, "active"),
        ("65", "failed", 1, "active"),
        ("67", "failed", 1, "dead"),
        ("78", "queued", 0, "active"),
    ] {
        watcher
            .add_contact(status, json!({"command": {"name": "sample", "to": status}}))
            .await
            .ok();
        let tried = first_try(&watcher, status).await;
        assert_eq!(
            (&tried["state"], tried["attempts"].as_u64().unwrap().min(1)),
            (&json!(state), attempts)
        );
        assert_eq!(watcher.contact_states(status).await, json!([contact]));
    }
}

#[tokio::test]
async fn a_command_that_hangs_is_ended_with_its_children_and_a_missing_one_fails_the_check() {
    let mut watcher = with_a_command(
        "run = ['sh', '-c', 'sleep 600 & echo $! >> children; wait'], timeout = '1s'",
    )
    .await;
    watcher.add_contact("bob", json!({"command": {"name": "sample"}})).await.ok();

    assert_mentions(&first_try(&watcher, "bob").await["reason"], "did not end within 1s");
    let children = fs::read_to_string(watcher.folder.path().join("children")).unwrap();
    let line = format!("/proc/{}/cmdline", children.lines().next().unwrap());
    eventually("the child to end", async || {
        fs::read(&line).unwrap_or_default().is_empty().then_some(())
    })
    .await;

    watcher.reconfigure("['sh'", "['./missing'").await;
    assert_mentions(watcher.cli(&["check"]).await.stdout, "the program of sample is missing");
}
