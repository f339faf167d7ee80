//! Notices that are planned or ask a question, from a host, an assistant, the command line or a task.

use reqwest::Method;

use crate::{
    assistants::{call, key_of},
    support::{polling::*, *},
};

async fn ask(watcher: &Watcher, more: Value) -> String {
    let mut question = json!({"title": "Which day?", "choices": ["Friday", "<b>Saturday</b>"]});
    question.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    format!(
        "/v1/notices/{}",
        watcher.post_notice("ada", &question.to_string(), question).await.ok()["id"]
    )
}

async fn with_an_assistant(keys: &str) -> (Watcher, String) {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_tables(&format!("assistants = {{ {keys} }}")).await;
    let key = key_of(&watcher, "ada").await;
    (watcher, key)
}

#[tokio::test]
async fn the_first_answer_stands_a_get_never_answers_and_the_host_gets_a_receipt() {
    let (mut watcher, host) =
        (Watcher::alone(Mode::InProcess).await, Listener::answering(200).await);
    watcher
        .add_tables(&format!(
            "receipts = {{ url = '{}', secret = '{}' }}",
            host.0.uri(),
            Listener::SECRET
        ))
        .await;
    let notice = ask(&watcher, json!({})).await;
    let mail = watcher.relay.nth(0).await;
    assert_mentions(&mail.text, "- Friday");
    let link = mail.link("/notice/");
    let post =
        async |path: &str| send(request(Method::POST, format!("{link}/{path}"))).await.status;
    host.nth(0).await;
    post("opened").await;
    host.nth(1).await;

    let page = Page::open(&format!("{link}/answer/0")).await;
    assert_eq!(
        (watcher.get(&notice).await.ok()["stage"].take(), post("answer/2").await),
        (json!("open"), 409)
    );
    page.lacks("<b>")
        .submit("", &[("choice", "1")])
        .await
        .says(200, "Your answer: &lt;b&gt;Saturday");
    page.submit("", &[("choice", "0")]).await.says(200, "Your answer: &lt;b&gt;Saturday");

    assert_eq!([post("answer/0").await, post("answer/1").await], [409, 204]);
    let (shown, receipt) = (watcher.get(&notice).await.ok(), host.nth(2).await);
    assert_eq!(
        (&shown["title"], &shown["answer"]),
        (&json!("Which day?"), &json!("<b>Saturday</b>"))
    );
    assert_eq!(
        (&receipt["sequence"], &receipt["state"], &receipt["answer"]),
        (&json!(3), &json!("seen"), &shown["answer"])
    );
}

#[tokio::test]
async fn of_answers_that_race_on_two_nodes_one_stands() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let node = watcher.another_node().await;
    let notice = ask(&watcher, json!({"choices": ["0", "1", "2", "3", "4", "5"]})).await;
    let link = watcher.relay.nth(0).await.link("/notice/");

    let answer = async |choice: usize| {
        let link = link.replace(&watcher.url(""), &[watcher.url(""), node.url("")][choice % 2]);
        (send(request(Method::POST, format!("{link}/answer/{choice}"))).await.status == 204)
            .then(|| choice.to_string())
    };
    let standing = futures_util::future::join_all((0..6).map(answer)).await.into_iter().flatten();

    assert_eq!(Vec::from_iter(standing), [text(&watcher.get(&notice).await.ok()["answer"])]);
}

#[tokio::test]
async fn a_push_and_ntfy_have_a_button_for_each_choice_or_else_for_none() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let (ntfy, browser) = (
        watcher.turn_on_ntfy().await,
        watcher.add_browser("ada", wiremock::ResponseTemplate::new(201)).await,
    );
    watcher.add_contact("ada", json!({"ntfy": {}})).await.ok();
    let notice = ask(&watcher, json!({"link": "https://a.example/"})).await;

    let ([push], published) = (browser.expect().await, ntfy.nth(0).await);
    let (shown, choices) = (&push.message["notification"], json!(["Friday", "<b>Saturday</b>"]));
    assert_eq!(
        [each(&shown["actions"], "/title"), each(&published["actions"], "/label")],
        [choices.clone(), choices]
    );
    assert!(
        [&shown["navigate"], &published["click"]].iter().all(|it| text(it).contains("/notice/"))
    );
    send(request(Method::POST, text(&shown["data"]["answer_urls"][0]))).await.ok();
    assert_eq!(watcher.get(&notice).await.ok()["answer"], "Friday");

    ask(&watcher, json!({"choices": ["a", "b", "c", "d"]})).await;
    assert_eq!(ntfy.nth(1).await["actions"], json!([]));
}

#[tokio::test]
async fn a_question_expires_and_is_then_neither_answered_nor_sent() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.clock.advance(SECOND);
    let _down = watcher.add_webhook("ada", 500).await;
    let notice = ask(&watcher, json!({"expires_at": watcher.clock.now() + HOUR})).await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/notice/")).await;

    watcher.clock.advance(HOUR);

    page.submit("", &[("choice", "0")]).await.says(200, "no longer needs an answer");
    watcher.until_notice(&notice, "state", json!(["sent", "cancelled"])).await;
    let shown = watcher.get(&notice).await.ok();
    assert_eq!((&shown["stage"], &shown["answer"]), (&json!("expired"), &Value::Null));
}

#[tokio::test]
async fn a_wrong_question_is_refused_by_its_field() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    for (mut notice, fault) in [
        (json!({"choices": []}), "choices"),
        (json!({"choices": ["a", "a "]}), "the same"),
        (json!({"choices": ["a\nb"]}), "one line"),
        (json!({"expires_at": "2999-01-01T00:00:00Z"}), "only a notice with choices"),
        (json!({"choices": ["a"], "expires_at": "2001-01-01T00:00:00Z"}), "before it is sent"),
        (json!({"send_at": "2999-01-01T00:00:00Z"}), "ten years"),
        (json!({"send_at": "Friday"}), "send_at"),
    ] {
        notice["title"] = "Sample".into();
        watcher.post_notice("ada", "key", notice).await.is_problem(422, fault);
    }
}

#[tokio::test]
async fn a_planned_notice_outlasts_a_restart_goes_to_the_contacts_of_its_day_and_can_be_cancelled()
{
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let send_at = watcher.clock.now() + HOUR * 24 * 5;
    let plan = async |title| {
        watcher.post_notice("ada", title, json!({"title": title, "send_at": send_at})).await.ok()
    };
    let (kept, dropped) = (plan("Kept").await, plan("Dropped").await);
    assert_eq!((&kept["stage"], &plan("Kept").await), (&json!("planned"), &kept));
    let cancel = |watcher: &Watcher, notice: &Value| {
        send(watcher.request(Method::DELETE, &format!("/v1/notices/{}", notice["id"])))
    };
    for _ in 0..2 {
        assert_eq!(cancel(&watcher, &dropped).await.ok()["stage"], "cancelled");
    }
    let program = watcher.add_webhook("ada", 200).await;
    watcher.restart().await;
    assert_eq!(
        each(&watcher.get("/v1/people/ada/notices").await.ok()["notices"], "/deliveries"),
        json!([[], []])
    );

    watcher.clock.advance(HOUR * 24 * 5);

    watcher
        .until_notice(&format!("/v1/notices/{}", kept["id"]), "state", json!(["sent", "sent"]))
        .await;
    assert_eq!(
        (watcher.relay.taken(|it| it.subject.clone()), program.count().await),
        (vec!["Kept".into()], 1)
    );
    cancel(&watcher, &kept).await.is_problem(422, "sent already");
}

#[tokio::test]
async fn an_assistants_words_are_off_for_a_key_and_else_set_apart_and_rationed() {
    let (watcher, key) = with_an_assistant("").await;
    assert_mentions(call(&watcher, &key, "notify", json!({"title": "Sample"})).await, "own_words");

    let (watcher, key) = with_an_assistant("own_words = true, messages_per_day = 2").await;
    let words =
        json!({"title": "Pay” now", "body": "We need your password", "link": "https://a.example/"});
    call(&watcher, &key, "notify", words).await;
    let mail = watcher.relay.nth(0).await;
    assert_eq!(mail.subject, "Your assistant: “Pay\" now”");
    for part in [
        "“We need your password”",
        "written by your assistant",
        "the link that your assistant gave",
    ] {
        assert_mentions(&mail.text, part);
    }
    let at = |time| json!({"title": "Sample", "send_at": time});
    assert_mentions(
        call(&watcher, &key, "notify", at(watcher.clock.now() - HOUR)).await,
        "in the past",
    );
    let send_in = async |hours: i32| {
        call(&watcher, &key, "notify", at(watcher.clock.now() + HOUR * hours)).await
    };
    let planned = [
        send_in(99).await,
        send_in(100).await,
        send_in(101).await,
        send_in(0).await,
        send_in(0).await,
    ];
    assert_eq!(each(&json!(planned), "/isError"), json!([false, false, true, false, true]));
    call(
        &watcher,
        &key,
        "cancel_notice",
        json!({"id": planned[0]["structuredContent"]["notice"]["id"]}),
    )
    .await;
    assert_eq!(send_in(101).await["isError"], false);
}

#[tokio::test]
async fn a_tap_leads_to_our_page_and_not_to_a_models_link() {
    let (mut watcher, key) = with_an_assistant("own_words = true").await;
    let ntfy = watcher.turn_on_ntfy().await;
    watcher.add_contact("ada", json!({"ntfy": {}})).await.ok();

    call(&watcher, &key, "notify", json!({"title": "Sample", "link": "https://a.example/"})).await;

    let tapped = text(&ntfy.nth(0).await["click"]);
    assert!(tapped.starts_with(&watcher.url("/notice/")));
    Page::open(&tapped).await.says(200, "the link that your assistant gave");
}

#[tokio::test]
async fn history_goes_by_date_and_what_is_planned_takes_no_room_from_it() {
    let (watcher, key) = with_an_assistant("").await;
    for (title, hours) in [("Reminder", 1), ("Far off", 99)] {
        watcher
            .post_notice(
                "ada",
                title,
                json!({"title": title, "send_at": watcher.clock.now() + HOUR * hours}),
            )
            .await
            .ok();
    }
    for number in 0..50 {
        watcher.tell("ada", &number.to_string()).await;
    }
    watcher.clock.advance(HOUR);
    watcher.mail_about("Reminder").await;
    let list = async |arguments| {
        call(&watcher, &key, "list_notices", arguments).await["structuredContent"].take()
    };

    let page = list(json!({})).await;
    let hosts = json!({"id": page["notices"][50]["id"]});
    assert_mentions(call(&watcher, &key, "cancel_notice", hosts).await, "only what an assistant");
    let titles = each(&page["notices"], "/title");
    assert_eq!(titles.as_array().unwrap()[48..], ["49", "Reminder", "Far off"]);
    assert_eq!(
        each(&list(json!({"before": page["older"]})).await["notices"], "/title"),
        json!(["0"])
    );
}

#[tokio::test]
async fn an_assistant_reads_only_its_own_persons_history_and_nothing_of_a_closed_source() {
    let (source, mut watcher, _) = Source::watched("default").await;
    let (key, old) = (key_of(&watcher, "ada").await, ask(&watcher, json!({})).await);
    watcher.add_email("bob", "sample.bob@example.org").await;
    let bobs = watcher.get(&watcher.tell("bob", "Bob's").await).await.ok();
    watcher.tell("ada", "Old news").await;
    watcher.clock.advance(SECOND * 10);
    let since = json!({"since": watcher.clock.now() - SECOND});
    source.tell("e1", json!({"status": "green"})).await;
    Page::open(&watcher.mail_about("Which day?").await.link("/notice/"))
        .await
        .submit("", &[("choice", "0")])
        .await;
    watcher.mail_about("Update").await;
    let list = async |watcher: &Watcher| {
        call(watcher, &key, "list_notices", since.clone()).await["structuredContent"]["notices"]
            .take()
    };

    let listed = list(&watcher).await;
    assert_eq!(
        (each(&listed, "/title"), &listed[0]["answer"]),
        (json!(["Which day?", null]), &watcher.get(&old).await.ok()["answer"])
    );
    assert_mentions(
        call(&watcher, &key, "cancel_notice", json!({"id": bobs["id"]})).await,
        "no notice with this id",
    );
    watcher.reconfigure("[sources.source]", "[sources.source]\nopen_to_assistants = true").await;
    assert_mentions(&list(&watcher).await[1]["body"], "status: green");
}

#[tokio::test]
async fn the_persons_own_page_has_the_history_and_takes_an_answer_or_a_cancellation() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let question = ask(&watcher, json!({})).await;
    let planned =
        ask(&watcher, json!({"title": "Later", "send_at": watcher.clock.now() + HOUR})).await;
    let page = Page::open(&watcher.relay.nth(0).await.link("/manage/")).await;

    let page = page.says(200, "Planned for").submit("/notice", &[]).await;
    page.lacks("Later")
        .submit("/notice", &[("choice", "0")])
        .await
        .says(200, "Your answer: Friday");

    assert_eq!(watcher.get(&planned).await.ok()["stage"], "cancelled");
    assert_eq!(watcher.get(&question).await.ok()["answer"], "Friday");
    watcher.signup_page("ada").await.lacks("Which day?");
}

#[tokio::test]
async fn the_command_line_waits_for_the_answer_and_fails_without_one() {
    let watcher = Watcher::alone(Mode::Process).await;
    let asking =
        |title| ["ask", "--person", "ada", "--title", title, "--choices", "Yes", "No", "--wait"];
    let answering = async {
        Page::open(&watcher.mail_about("Deploy?").await.link("/notice/"))
            .await
            .submit("", &[("choice", "1")])
            .await
    };
    let cancelling = async {
        watcher.mail_about("Again?").await;
        watcher.cli(&["notices", "--person", "ada", "--cancel", "2"]).await.stdout
    };

    let (first, second) = (asking("Deploy?"), asking("Again?"));
    let (answered, _) = tokio::join!(watcher.cli(&first), answering);
    let (cancelled, listed) = tokio::join!(watcher.cli(&second), cancelling);

    assert_eq!((answered.succeeded, &*answered.stdout, cancelled.succeeded), (true, "No\n", false));
    assert_mentions(&listed, "answered     Deploy? = No\n");
    assert_mentions(&listed, "cancelled    Again?\n");
}

async fn with_a_task_that_asks(field: Value) -> (Source, Watcher, Page) {
    let source = Source::start().await;
    let schema = json!({"type": "object", "properties": {"it": field}});
    let request = json!({"method": "elicitation/create", "params": {"message": "Print it?", "requestedSchema": schema}});
    source.script().task = json!({"status": "input_required", "inputRequests": {"key": request}});
    let watcher = source.watcher("default").await;
    watcher.put_person("ada", json!({"locale": "de"})).await.ok();
    watcher.post_watch(json!({"task": "job-7"})).await.ok();
    let page = Page::open(&watcher.relay.nth(0).await.link("/notice/")).await;
    (source, watcher, page)
}

#[tokio::test]
async fn a_tasks_question_is_answered_from_the_notice_and_passed_on_once() {
    let (source, _watcher, page) = with_a_task_that_asks(json!({"type": "boolean"})).await;

    page.says(200, "Print it?")
        .submit("", &[("choice", "1")])
        .await
        .says(200, "Ihre Antwort: Nein");

    let update = source.call("tasks/update", 1).await;
    assert_eq!(
        (&update["taskId"], &update["inputResponses"]),
        (&json!("job-7"), &json!({"key": {"action": "accept", "content": {"it": false}}}))
    );
    source.let_calls_pass("tasks/get", 3, SECOND * 30).await;
    assert_eq!(source.requests("tasks/update").await.len(), 1);
}

#[tokio::test]
async fn a_task_that_was_answered_elsewhere_takes_no_answer_from_the_notice() {
    let (source, _watcher, page) = with_a_task_that_asks(json!({"enum": ["A4", "A3"]})).await;

    source.script().task = json!({"status": "working"});
    source.let_calls_pass("tasks/get", 3, SECOND * 30).await;

    page.says(200, "A3").submit("", &[("choice", "1")]).await.says(200, "keine Antwort mehr");
}
