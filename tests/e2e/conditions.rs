//! Watches with `when`, `once`, `ignore` and `dry_run`.

use crate::support::{polling::*, *};

fn price(text: &str) -> Value {
    in_text(format!("# Sample kettle\nPrice: {text}\nVisitors: {}", fastrand::u32(..)))
}

#[tokio::test]
async fn a_condition_is_told_when_it_comes_to_hold_and_again_only_after_it_has_stopped() {
    let wish = json!({"label": "Kettle", "pick": "Price: (.*)", "when": {"below": 1000}});
    let (source, watcher, watch) = watched(price("€1,049.50"), wish).await;

    for text in ["€1,020.00", "€999.90", "€950.00", "sold out", "€949.00"] {
        show(&source, price(text)).await;
    }

    let expected = ["Kettle: now €999.90, was €1,020.00", "Kettle: now €949.00, was sold out"];
    assert_eq!(subjects(&watcher, &watch).await, expected);
    let shown = watcher.show(&watch).await;
    assert_eq!([&shown["last_value"], &shown["holds"]], [&json!("€949.00"), &json!(true)]);
    assert!(text(&shown["checked_at"]) > text(&shown["created_at"]));
}

#[tokio::test]
async fn a_condition_that_holds_from_the_start_is_told_and_once_ends_the_watch() {
    let wish = json!({"when": {"contains": "sample KETTLE"}, "once": true});
    let (_source, watcher, watch) = watched(price("5"), wish.clone()).await;

    let again = watcher.post_watch(on_the_tool(wish)).await.ok();

    assert_eq!([&again["id"], &again["ended_because"]], [&watch, "it was to tell only once"]);
    assert_eq!(subjects(&watcher, &watch).await, ["now says: Sample kettle (source)"]);
}

#[tokio::test]
async fn what_can_never_hold_is_refused_with_what_the_value_is() {
    let (_source, watcher, _) =
        watched(in_text(json!({"state": "open", "price": "1,049"})), json!({})).await;

    for (wish, refusal) in [
        (
            json!({"pointer": "/state", "when": {"below": 5}}),
            r#"the text \"open\", which is no number"#,
        ),
        (json!({"pointer": "/price", "when": {"below": 5}}), "ambiguous"),
        (json!({"when": {"equals": "open"}}), "give `pointer` or `pick`"),
        (json!({"pick": "Total: (.*)"}), "pick: it matches nothing"),
        (json!({"pick": "(a"}), "pick"),
        (json!({"when": {"matches": "a".repeat(501)}}), "500 bytes"),
        (json!({"when": {"above": 9, "below": 5}}), "when: no number"),
        (json!({"when": {"under": 5}}), "unknown field `under`"),
        (json!({"when": {"unchanged_for": "a while"}}), "when.unchanged_for: expected a time"),
        (json!({"digest": "mornings"}), "digest: expected a time of day"),
        (json!({"label": "two\nlines"}), "label: expected one line"),
    ] {
        watcher.post_watch(on_the_tool(wish)).await.is_problem(422, refusal);
    }
    let watches = watcher.get("/v1/people/ada/watches").await.ok();
    assert_eq!(each(&watches["watches"], "/state"), json!(["active"]));
}

#[tokio::test]
async fn a_dry_run_gives_the_reading_and_stores_nothing() {
    let source = Source::start().await;
    source.script().tool_result = price("45");
    let watcher = source.watcher("default").await;
    let wish = json!({"pick": "Price: (.*)", "when": {"below": 50}, "dry_run": true});

    let tried = watcher.post_watch(on_the_tool(wish)).await.ok();
    let line = "watch add source --person ada --tool status --pick [0-9]{2}\\n --dry-run";
    let typed = watcher.cli(&Vec::from_iter(line.split(' '))).await;

    assert_eq!(tried, json!({"dry_run": true, "reading": "45", "holds": true}));
    assert_mentions(typed.stdout, r#""reading":"45""#);
    let rows =
        "SELECT (SELECT COUNT(*) FROM watches) + (SELECT COUNT(*) FROM subscriptions) AS stored";
    assert_eq!(count(&watcher.open_database().await, rows).await, 0);
}

#[tokio::test]
async fn unchanged_for_is_told_once_for_each_silence_though_the_tool_is_seldom_called() {
    let source = Source::start().await;
    source.script().tool_result = in_text("run 1");
    let watcher = source.watcher("default").await;
    let wish = json!({"tool": "status", "every": "3000d", "label": "Backup", "when": {"unchanged_for": "1d"}});
    let watch = text(&watcher.post_watch(wish).await.ok()["id"]);

    source.script().tool_result = in_text("run 2");
    source.clock.advance(HOUR * 24);
    let shown = watcher.until(&watch, |it| it["last_value"] == "run 2").await;
    assert_eq!([&shown["holds"], &shown["notices"]], [&json!(false), &json!([])]);
    source.clock.advance(HOUR * 24);

    watcher.until(&watch, |it| it["holds"] == true).await;
    assert_eq!(subjects(&watcher, &watch).await, ["Backup: no change for 24h"]);
}

#[tokio::test]
async fn ignored_fields_and_lines_are_no_change_and_a_key_says_which_item_is_which() {
    let board = |at: u32, score| {
        let teams = json!([{"code": "A", "score": score, "seen": at}, {"code": "B", "score": 0, "seen": at}]);
        in_text(json!({"teams": teams, "notes": format!("Fine\nLast Seen: {at}")}))
    };
    let wish = json!({"ignore": ["seen", "^Last Seen"], "key": "code"});
    let (source, watcher, watch) = watched(board(1, 0), wish).await;

    show(&source, board(2, 0)).await;
    show(&source, board(3, 1)).await;

    assert_eq!(subjects(&watcher, &watch).await, ["code A: score is now 1, was 0 (source)"]);
}

#[tokio::test]
async fn one_person_can_have_several_conditions_on_one_events_data() {
    let source = Source::start().await;
    let watcher = source.watcher("default").await;
    let on_event = |mut wish: Value| {
        wish["event"] = Source::EVENT.into();
        watcher.post_watch(wish)
    };
    let slow =
        on_event(json!({"label": "Slow", "pointer": "/took/seconds", "when": {"above": 60}})).await;
    let red = on_event(json!({"label": "Red", "when": {"contains": "failed"}, "once": true})).await;
    let [slow, red] = [slow, red].map(|it| text(&it.ok()["id"]));
    on_event(json!({"when": {"above": 60}})).await.is_problem(422, "give a `pointer`");
    on_event(json!({"when": {"added": true}})).await.is_problem(422, "only with a tool");

    for (id, result, seconds) in [("1", "passed", 5), ("2", "failed", 5), ("3", "failed", 90)] {
        source
            .tell(
                id,
                json!({"title": format!("Build {id} {result}"), "took": {"seconds": seconds}}),
            )
            .await;
    }

    watcher.until_deliveries(&red, json!([["sent"]])).await;
    watcher.until_deliveries(&slow, json!([["sent"]])).await;
    let mut subjects = watcher.relay.expect::<2>().await.map(|mail| mail.subject);
    subjects.sort();
    assert_eq!(subjects, ["Red: Build 2 failed", "Slow: Build 3 failed"]);
    assert_eq!(watcher.show(&red).await["state"], "done");
}
