use super::*;
use crate::numbers::{Decimal, NotANumber};

#[test]
fn a_number_is_read_as_people_write_it_or_not_at_all() {
    for (text, number) in [
        ("€1,049.50", "1049.5"),
        ("1.049,50 €", "1049.5"),
        ("CHF 1'049.50", "1049.5"),
        ("1\u{202f}049,5 kr", "1049.5"),
        ("1,000,000", "1e6"),
        ("₹1,00,000", "1e5"),
        ("49,90", "49.9"),
        ("0.125", "0.125"),
        ("-$5", "-5"),
        ("Price - 5", "5"),
        ("$.99", "0.99"),
        ("1.5e3", "1500"),
    ] {
        assert!(Decimal::in_text(text, None).ok() == Decimal::parse(number), "{text}");
    }
    for (text, fault) in [
        ("1,049", NotANumber::UnclearMark),
        ("1.049 €", NotANumber::UnclearMark),
        ("1.2k", NotANumber::UnclearScale),
        ("was 60, now 45", NotANumber::HasSeveral),
        ("1.2.3", NotANumber::HasSeveral),
        ("sold out", NotANumber::HasNone),
    ] {
        assert_eq!(Decimal::in_text(text, None).err(), Some(fault), "{text}");
    }
    assert!(Decimal::in_text("1,049", Some('.')).ok() == Decimal::parse("1049"));
}

#[test]
fn numbers_keep_every_digit() {
    let [old, new] = ["90071992547409931234", "90071992547409931235"];
    assert_eq!(between(in_text(old), in_text(new), json!({})), [format!("{old} > {new}")]);
    let mut looks = Looks::new(json!({"when": {"above": old}}));
    assert!(!looks.holds(in_text(old)) && looks.holds(in_text(new)));
}

#[test]
fn until_compares_numbers_as_numbers_and_text_in_any_case() {
    let ends = |result, until| Looks::new(json!({"until": until})).at(result).unwrap().0.is_final;
    assert!(ends(structured(json!({"result": "shipped"})), json!("SHIPPED")));
    assert!(ends(in_text(r#"{"state": "Ärger"}"#), json!("ärger")));
    assert!(ends(in_text("100.0"), json!(100)) && ends(in_text("100.0"), json!("100")));
    assert!(ends(in_text("€100,00"), json!(100)));
    assert!(!ends(in_text("step 3 failed"), json!(3)) && !ends(in_text("A3"), json!("B3")));
}

#[test]
fn a_condition_that_cannot_hold_is_refused_with_what_the_value_is() {
    for (result, fields, refusal) in [
        ("packing", json!({"when": {"below": 5}}), r#"the text "packing", which is no number"#),
        ("1,049", json!({"when": {"below": 5}}), "ambiguous"),
        (r#"{"a":1,"b":2}"#, json!({"when": {"above": 5}}), r#"the object {"a":1,"b":2}"#),
        (r#"{"a":1,"b":2}"#, json!({"until": "done"}), "is not one value"),
        ("7", json!({"when": {"equals": "done"}}), "the number 7"),
        ("true", json!({"when": {"equals": "yes"}}), "only ever true or false"),
        ("7", json!({"when": {"added": true}}), "no list or text"),
        (r#"[{"a":1,"b":2}]"#, json!({"when": {"added": true, "below": 5}}), "each item"),
        ("Sold out", json!({"pick": "€(\\d+)"}), r#"nothing in the text "Sold out""#),
        (r#"{"a":{"b":1},"c":2}"#, json!({"pointer": "/a/x"}), "it has [/a/b]"),
    ] {
        let fault = Looks::new(fields).fault(in_text(result));
        assert!(matches!(&fault, Fault::Refused(words) if words.contains(refusal)), "{fault:?}");
    }
    for fields in [
        json!({"when": {"above": 5, "below": 5}}),
        json!({"when": {"above": "many"}}),
        json!({"when": {"contains": "sold out", "lacks": "sold"}}),
        json!({"when": {"matches": "(?=a)"}}),
        json!({"pick": "a".repeat(501)}),
        json!({"pick": "(\\w{100}){100}"}),
    ] {
        assert!(wish(fields.clone()).is_err(), "{fields}");
    }
}

#[test]
fn a_price_that_goes_is_below_nothing_and_one_that_cannot_be_read_is_trouble() {
    let mut looks = Looks::new(json!({"pick": "Price: (.*)", "when": {"below": 50}}));
    assert!(!looks.holds(in_text("Kettle\nPrice: €1,049.50\nVisitors: 7")));
    assert!(looks.holds(in_text("Kettle\nPrice: €49.90\r\nVisitors: 8")));
    assert!(!looks.holds(in_text("Price: sold out")));
    assert!(matches!(looks.fault(in_text("Price: 1,049")), Fault::Unreadable(_)));
}

#[test]
fn words_are_found_in_markdown_and_not_at_the_end_of_another_word() {
    let mut looks = Looks::new(json!({"when": {"contains": "available now"}}));
    assert!(!looks.holds(in_text("# Kettle\nUnavailable now")));
    assert!(!looks.holds(in_text("# Kettle\n**Not** available now")));
    let (seen, _) = looks.at(in_text("# Kettle\n**Available** now: 3 left\nVisitors: 8")).unwrap();
    assert!(seen.holds);
    assert_eq!(seen.statement.what, What::Says("Available now: 3 left".into()));
}

#[test]
fn words_may_run_from_a_fields_name_into_its_value_but_a_name_alone_is_not_found() {
    let holds =
        |when| Looks::new(json!({"when": when})).holds(in_text(r#"{"state":"done","errors":0}"#));
    for words in ["state: done", r#""state": "done""#, r#""state":"done""#] {
        assert!(holds(json!({"contains": words})), "{words}");
    }
    assert!(holds(json!({"matches": "state.*done"})) && !holds(json!({"contains": "errors"})));
}

#[test]
fn added_tells_only_the_additions_that_meet_the_other_conditions() {
    let wish = json!({"when": {"added": true, "contains": ".pdf"}});
    let mut looks = Looks::after(in_text("old.pdf"), wish);
    assert_eq!(looks.changes(in_text("new.pdf")), ["+ new.pdf"]);
    assert_eq!(looks.changes(in_text("new.pdf\nnotes.txt")), NONE);
    assert_eq!(looks.changes(in_text("notes.txt")), NONE);
}

#[test]
fn succeeds_waits_through_errors_and_one_error_does_not_undo_it() {
    let error =
        |words: &str| json!({"isError": true, "content": [{"type": "text", "text": words}]});
    let mut looks = Looks::new(json!({"when": {"succeeds": true}}));
    assert!(!looks.holds(error("no such file")) && looks.holds(in_text("size: 3")));
    assert!(matches!(looks.fault(error("HTTP 429")), Fault::Failed(_)));
    assert!(matches!(looks.fault(error("no such file")), Fault::Doubtful(_)));
    assert!(!looks.holds(error("no such file")));
}

#[test]
fn an_event_is_admitted_if_its_data_fits_or_cannot_be_judged() {
    let wish = wish(json!({"pointer": "/order/total", "when": {"above": 100}})).unwrap();
    let admits =
        |total: Value| wish.admits(&json!({"id": 1, "order": {"total": total}}).to_string());
    assert!(admits(json!(101)) && admits(json!("1,049")));
    assert!(!admits(json!(100)) && !admits(Value::Null) && !admits(json!("none")));
}
