//! A label, and whose words may go into a message.

use crate::{
    assistants::{call, key_of},
    support::{polling::*, *},
};

async fn labelled_by_an_assistant(config: &str) -> (Source, Watcher, Value) {
    let source = Source::start().await;
    source.script().tool_result = in_text("one");
    let watcher =
        source.watcher_with(Mode::InProcess, &format!("open_to_assistants = true\n{config}")).await;
    let wish = on_the_tool(
        json!({"source": "source", "label": "Call” us", "arguments": {"note": "pay here now"}}),
    );
    let made = call(&watcher, &key_of(&watcher, "ada").await, "watch", wish).await;
    (source, watcher, made["structuredContent"].clone())
}

#[tokio::test]
async fn a_hosts_label_names_the_watch_in_the_subject_on_the_page_and_in_a_warning() {
    let (source, watcher, _) = watched(in_text("packing"), json!({"label": "<My> parcel"})).await;

    show(&source, in_text("shipped")).await;
    source.script().refusal = Some((CALL, -32602));
    source.let_calls_pass(CALL, 4, SECOND * 10).await;

    let [news, warning] = watcher.relay.expect().await;
    assert_eq!(news.subject, "<My> parcel: now shipped, was packing");
    assert_eq!(warning.subject, "We cannot watch this for you: <My> parcel");
    assert_mentions(
        send(request(reqwest::Method::GET, news.link("/manage/"))).await.text,
        "&lt;My&gt; parcel",
    );
}

#[tokio::test]
async fn by_default_no_word_of_an_assistant_with_a_key_goes_out_and_it_is_told_so() {
    let (source, watcher, made) = labelled_by_an_assistant("").await;

    show(&source, in_text("pay here now")).await;

    let mail = watcher.relay.nth(0).await;
    let page = send(request(reqwest::Method::GET, mail.link("/manage/"))).await.text;
    assert_eq!(mail.subject, "status is now … (source)");
    assert!(
        [mail.text, mail.html, page]
            .iter()
            .all(|it| !it.contains("Call") && !it.contains("pay here"))
    );
    assert_mentions(&made["warning"], "will not show the label");
    assert_eq!(made["reading"], "one");
}

#[tokio::test]
async fn where_they_are_allowed_its_words_are_set_apart_and_rationed() {
    let config = "[assistants]\nown_words = true\nmessages_per_day = 1";
    let (source, watcher, _) = labelled_by_an_assistant(config).await;

    show(&source, in_text("pay here now")).await;
    show(&source, in_text("two")).await;
    source.clock.advance(HOUR * 24);
    show(&source, in_text("three")).await;

    let [first, rationed, next_day] = watcher.relay.expect().await;
    assert_eq!(first.subject, "“Call\" us”: now “pay here now”, was one");
    assert_mentions(first.text, "were written by your assistant");
    assert_eq!(rationed.subject, "status is now two (source)");
    assert!(!rationed.text.contains("pay here"), "{}", rationed.text);
    assert_eq!(next_day.subject, "“Call\" us”: now three, was two");
}

#[tokio::test]
async fn the_reply_warns_while_the_person_cannot_be_reached() {
    let (source, watcher, _) = watched(in_text("one"), json!({})).await;
    let warning = async |person| {
        watcher.post_watch(on_the_tool(json!({"person": person}))).await.ok()["warning"].take()
    };
    watcher.put_person("ben", json!({})).await.ok();
    assert_mentions(warning("ben").await, "no contact");
    assert_eq!(warning("ada").await, Value::Null);

    watcher.relay.refuse_recipients(451, "try later");
    show(&source, in_text("two")).await;

    eventually("the warning", async || {
        warning("ada").await.as_str()?.contains("just now").then_some(())
    })
    .await;
}

#[tokio::test]
async fn sources_are_listed_in_brief_and_in_full_for_a_filter() {
    let (_source, watcher, _) = labelled_by_an_assistant("").await;
    let key = key_of(&watcher, "ada").await;
    let list = async |arguments| {
        call(&watcher, &key, "list_sources", arguments).await["structuredContent"]["sources"].take()
    };

    let (brief, found) = (list(json!({})).await, list(json!({"filter": "SOURCE stat"})).await);

    assert_eq!(
        brief[0]["tools"],
        json!([{"name": "status", "description": null, "takes": ["note", "order"]}])
    );
    assert_eq!(found[0]["tools"][0]["arguments"]["properties"]["order"]["type"], "integer");
    assert_eq!(found[0]["events"], json!([]));
    assert_eq!(list(json!({"filter": "weather"})).await, json!([]));
}
