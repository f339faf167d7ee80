use std::collections::BTreeSet;

use proptest::{
    collection::{btree_map, btree_set, vec},
    prelude::*,
    test_runner::RngSeed,
};

use super::*;
use crate::numbers::Decimal;

fn any_value() -> impl Strategy<Value = Value> {
    let texts = [
        "",
        "a",
        "b\nc",
        "c\nb",
        "x: 1\ny: 2\n\nx: 2\ny: 1",
        "x: 1\ny: 1\nx: 2\ny: 2",
        "[1]",
        "é\u{0}",
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        proptest::sample::select(texts.to_vec()).prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        let name = proptest::sample::select(vec!["id", "name", "b", "7"]).prop_map(String::from);
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(name, inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().rev().map(reversed).collect(),
        Value::Object(fields) => {
            fields.iter().rev().map(|(name, it)| (name, reversed(it))).collect()
        }
        other => other.clone(),
    }
}

fn within(value: &Value) -> Value {
    in_text(json!({"same": 1, "value": value}))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn order_is_no_change(value in any_value()) {
        prop_assert_eq!(between(within(&value), within(&reversed(&value)), json!({})), NONE);
    }

    #[test]
    fn any_two_values_are_compared_and_shown_as_json(old in any_value(), new in any_value()) {
        let mut looks = Looks::after(within(&old), json!({}));
        let (seen, _) = looks.at(within(&new)).unwrap();
        prop_assert!(serde_json::from_str::<Value>(&seen.brief()).is_ok());
        prop_assert_eq!(looks.changes(within(&new)), NONE);
    }

    #[test]
    fn exactly_the_new_items_and_lines_are_added(
        old in btree_set(0..40, 1..20), new in btree_set(0..40, 1..20), as_text: bool,
    ) {
        let result = |all: &BTreeSet<i32>| {
            let names = Vec::from_iter(all.iter().map(|n| format!("file-{n}")));
            if as_text { in_text(names.join("\n")) } else { in_text(json!(names)) }
        };
        let added = Vec::from_iter(new.difference(&old).map(|n| format!("+ file-{n}")));
        prop_assert_eq!(between(result(&old), result(&new), json!({"when": {"added": true}})), added);
    }

    #[test]
    fn numbers_are_ordered_as_their_values_are(one: i32, other: i32, shift in 0..12_usize) {
        let written = |n: i32| Decimal::parse(&format!("{n}{}e-{shift}", "0".repeat(shift))).unwrap();
        prop_assert_eq!(written(one).cmp(&Decimal::parse(&other.to_string()).unwrap()), one.cmp(&other));
    }

    #[test]
    fn a_condition_never_holds_for_any_text_that_has_what_it_must_lack(text in vec(proptest::sample::select(vec![
        "1", "049", ",", ".", " ", "€", "-", "e", "\n", ":", "{", "}", "[", "]", "\"", "```", "é", "\u{a0}",
    ]), 0..12)) {
        let text = text.concat();
        let mut looks = Looks::after(in_text("5"), json!({"when": {"above": 1, "lacks": "é"}}));
        let holds = looks.at(in_text(&text)).is_ok_and(|(seen, _)| seen.holds);
        prop_assert!(!holds || !text.contains('é'));
    }
}
