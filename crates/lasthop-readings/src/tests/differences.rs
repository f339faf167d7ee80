use super::*;

fn rows(numbers: impl IntoIterator<Item = usize>) -> Vec<Value> {
    Vec::from_iter(
        numbers.into_iter().map(|n| json!({"id": n, "title": "Sample", "state": "open"})),
    )
}

#[test]
fn items_are_known_by_their_key_in_any_order() {
    let mut later = rows((2..=41).rev());
    later[1]["state"] = "done".into();
    let [old, new] = [rows(1..=40), later].map(|rows| in_text(json!({"rows": rows})));
    assert_eq!(
        between(old, new, json!({})),
        ["rows: + 41 Sample", "40 Sample: state: open > done", "rows: - 1 Sample"]
    );
}

#[test]
fn a_key_can_be_given_or_be_borne_out_by_the_items() {
    let shelf = |count| in_text(json!([{"shelf": "A", "left": count}]));
    assert_eq!(between(shelf(1), shelf(2), json!({"key": "shelf"})), ["shelf A: left: 1 > 2"]);
    let three = |n| in_text(json!([{"t": "a", "n": 0}, {"t": "b", "n": 0}, {"t": "c", "n": n}]));
    assert_eq!(between(three(1), three(2), json!({})), ["t c: n: 1 > 2"]);
    assert!(matches!(Looks::new(json!({"key": "rack"})).fault(shelf(1)), Fault::Refused(_)));
}

#[test]
fn a_field_that_goes_while_its_neighbours_stay_is_news() {
    let [old, new] = [json!({"a": 1, "b": 2}), json!({"a": 1.0})].map(in_text);
    assert_eq!(between(old, new, json!({})), ["b: 2 > "]);
}

#[test]
fn a_change_in_a_long_text_is_never_what_is_cut() {
    let log = String::from_iter((0..1000).map(|n| format!("step {n} went well\n")));
    assert_eq!(
        between(in_text(&log), in_text(log.clone() + "BUILD FAILED"), json!({})),
        ["+ BUILD FAILED"]
    );

    let line = |word| in_text(format!("{0} {word} {0}", "and so on ".repeat(1000)));
    let [change] = between(line("open"), line("shut"), json!({})).try_into().unwrap();
    assert!(change.len() < 200 && change.contains("open") && change.contains("shut"), "{change}");
}

#[test]
fn a_line_whose_value_moves_has_changed_and_can_be_ignored() {
    let page =
        |n, stock| in_text(format!("# Kettle\n**Stock:** {stock}\nYou are visitor {n} today"));
    let changes = between(page(7, "none"), page(8, "3"), json!({}));
    assert_eq!(changes[0], "Stock: none > 3");
    assert!(changes[1].ends_with("visitor 7 today > You are visitor 8 today"));
    assert_eq!(between(page(7, "3"), page(8, "3"), json!({"ignore": ["Visitor \\d+"]})), NONE);
}

#[test]
fn a_field_is_ignored_by_its_name_or_by_a_pointer() {
    let list = |at, n| in_text(json!({"rows": [{"id": 1, "meta": {"at": at}, "n": n}], "x": 1}));
    for ignore in ["at", "meta.at", "/rows/meta/at", "/rows/*/meta", "/rows/0/meta/at", "/meta"] {
        let wish = json!({"pointer": "/rows", "ignore": [ignore]});
        assert_eq!(between(list(1, 1), list(2, 2), wish), ["id 1: n: 1 > 2"], "{ignore}");
    }
}

#[test]
fn an_ignored_field_hides_no_line_of_another() {
    let job = |time, log| in_text(json!({"time": time, "log": log}));
    let changes = between(job(1, "a\nb"), job(2, "a\nb\ntimeout"), json!({"ignore": ["time"]}));
    assert_eq!(changes, ["log: + timeout"]);
}

#[test]
fn a_row_of_a_table_changes_in_its_cells() {
    let old = "| Item | Price |\n|---|---|\n| Kettle | €59.90 |\n| Mug | €5 |";
    let new =
        "| Item   | Price |\n|------|---|\n| Kettle | €49.90 |\n| Mug    | €5 |\n| Pot | €9 |";
    let changes = |wish| between(in_text(old), in_text(new), wish);
    assert_eq!(changes(json!({})), ["Kettle: Price: €59.90 > €49.90", "+ Pot, €9"]);
    assert_eq!(changes(json!({"when": {"added": true}})), ["+ Pot, €9"]);
}

#[test]
fn an_addition_is_neither_a_line_that_moves_on_nor_hidden_by_a_guessed_key() {
    let added = |old: &str, new: &str| {
        between(in_text(old), in_text(new), json!({"when": {"added": true}}))
    };
    assert_eq!(
        added("Found 1 in all:\nA (2 minutes ago)", "Found 2 in all:\nB\nA (3 minutes ago)"),
        ["+ B"]
    );
    assert_eq!(added("run 1 is done\nidle", "idle\nrun 2 is done"), ["+ run 2 is done"]);
    let [old, new] = [
        r#"[{"user_id":"U1","text":"hi"},{"user_id":"U2","text":"yo","likes":1}]"#,
        r#"[{"user_id":"U2","text":"yo","likes":2},{"user_id":"U1","text":"it is down"}]"#,
    ];
    assert_eq!(added(old, new), ["+ it is down"]);
}

#[test]
fn the_net_keeps_an_item_that_has_only_the_title_of_one_that_went() {
    let alert = |id: &str| in_text(json!([{"id": id.repeat(20), "title": "Backup failed"}]));
    let mut changes = Looks::after(alert("a"), json!({})).at(alert("b")).unwrap().1;
    changes.net();
    assert_eq!(lines(&changes), ["+ Backup failed", "- Backup failed"]);
}

#[test]
fn a_log_of_commits_is_a_list() {
    let commit = |n| {
        format!(
            "Commit: {n:040}\nAuthor: Sample\nDate: today\nMessage: Step {n}\n\nWhy: it helps\n"
        )
    };
    let log = |last: usize, count| {
        let commits = Vec::from_iter((0..count).map(|n| commit(last - n)));
        in_text(format!("Commit history:\n{}", commits.join("\n\n")))
    };
    let mut looks = Looks::after(log(1, 1), json!({"when": {"added": true}}));
    assert_eq!(looks.changes(log(4, 4)), ["+ Step 4", "+ Step 3", "+ Step 2"]);
    assert_eq!(looks.changes(log(5, 4)), ["+ Step 5"]);
}

#[test]
fn prose_and_images_count_unless_a_pointer_says_what_matters() {
    let json = json!({"type": "text", "text": r#"{"state": "open", "n": 1}"#});
    let with = |more: Value| json!({"content": [json, more]});
    let image = |data: &str| json!({"type": "image", "mimeType": "image/png", "data": data});
    assert_eq!(between(with(image("AAAA")), with(image("AAAB")), json!({})).len(), 1);
    assert_eq!(between(with(image("AAAA")), with(image("AAAB")), json!({"pointer": "/n"})), NONE);
    let prose = with(json!({"type": "text", "text": "Hurry."}));
    assert_eq!(between(json!({"content": [json]}), prose, json!({})), ["text:  > Hurry."]);
}

#[test]
fn a_value_too_large_to_keep_still_names_what_is_new() {
    let mut later = rows(2..=30_001);
    later[7]["state"] = "done".into();
    let mut looks = Looks::after(in_text(json!(rows(1..=30_000))), json!({}));
    assert!(looks.last.as_ref().unwrap().1.len() < 256 << 10);

    let changes = looks.changes(in_text(json!(later)));

    assert!(changes[0].contains("id: 9,") && changes[0].contains("state: done"), "{changes:?}");
    assert_eq!(changes[1..], ["+ 30001 Sample", "SomeRemoved(1)"]);
    assert_eq!(looks.changes(in_text(json!(rows(50_000..80_000)))), [r#"Differs("")"#]);
}

#[test]
fn many_changes_keep_both_ends_and_count_the_rest() {
    let mut looks = Looks::after(in_text("[]"), json!({}));
    let (_, changes) = looks.at(in_text(json!(Vec::from_iter(1..=3000)))).unwrap();
    let shown = lines(&changes);
    assert_eq!([&shown[0], &shown[499]], ["+ 1", "+ 3000"]);
    assert_eq!((shown.len(), changes.left_out), (500, 2500));
}

#[test]
fn changes_in_a_row_join_and_their_net_leaves_out_what_was_undone() {
    let state =
        |at, state, files: &[&str]| in_text(json!({"at": at, "files": files, "state": state}));
    let (mut looks, mut all) = (Looks::after(state(1, "up", &[]), json!({})), Changes::default());
    for next in [state(2, "down", &["a"]), state(3, "up", &["b"]), state(4, "up", &["b"])] {
        all.then(looks.at(next).unwrap().1);
    }
    assert_eq!(
        lines(&all),
        ["at: 1 > 2 > 3 > 4", "files: + a", "state: up > down > up", "files: + b", "files: - a"]
    );
    assert_eq!(all.restless_fields(), ["at"]);
    all.net();
    assert_eq!(lines(&all), ["at: 1 > 4", "files: + b"]);
}
