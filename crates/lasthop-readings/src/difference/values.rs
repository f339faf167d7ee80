//! Compares two values that are both at hand.

use std::collections::{HashMap, HashSet};

use super::{
    collector::{Collector, Place},
    keys::{has_same_words, is_sure, key_of, obvious_key, sure_key_of},
    lines::{self, without_common},
};
use crate::{
    sentences::says_nothing_found,
    shape::is_data,
    value::{
        entries, fingerprint,
        node::{Kind, Node},
        pointer::follow,
        showing::{one_line, summary, title},
    },
};

/// Compares the records that hold a value as their nameless field.
pub fn compare_wholes(out: &mut Collector, old: Node, new: Node) {
    records(out, &Place::default(), old, new);
}

fn compare<'a>(out: &mut Collector, place: &Place, old: Node<'a>, new: Node<'a>) {
    if old.json() == new.json() || fingerprint::of(old) == fingerprint::of(new) {
        return;
    }
    let is_text = |it: Node| matches!(it.kind(), Kind::Text | Kind::Null);
    let is_listed = out.wants_only_additions() && place.is_root();
    let is_beside_items = |it: Node| is_listed || it.is_container() || it.has_several_lines();
    let emptied = |it: Node<'a>, other| match it.kind() {
        _ if !(place.is_root() && says_nothing_found(it) && is_beside_items(other)) => it,
        Kind::Record => Node::written("{}"),
        _ => Node::written(r#""""#),
    };
    let (old, new) = (emptied(old, new), emptied(new, old));
    match (old.kind(), new.kind()) {
        (Kind::List, _) | (_, Kind::List) => lists(out, place, &items(old), &items(new), None),
        (Kind::Record, Kind::Record) if is_listed && sure_key_of(old) != sure_key_of(new) => {
            out.added(place, new);
        }
        (Kind::Record, Kind::Record) => records(out, place, old, new),
        (_, Kind::Record) if old.is_blank() && (is_listed || !out.wants_only_additions()) => {
            out.added(place, new);
        }
        (Kind::Record, _) if new.is_blank() => out.removed(place, old),
        _ if is_text(old) && is_text(new) => {
            let is_from_nothing = place.is_root() && old.kind() == new.kind() && old.is_blank();
            match is_listed || is_from_nothing || old.has_several_lines() || new.has_several_lines()
            {
                true => texts(out, place, &old.text(), &new.text()),
                false => out.changed(place, &old.text(), &new.text()),
            }
        }
        _ => out.changed(place, &summary(old), &summary(new)),
    }
}

/// One block, or one match, is a list of one.
fn items(node: Node<'_>) -> Vec<Node<'_>> {
    let mut items = Vec::from_iter((node.kind() != Kind::List && !node.is_blank()).then_some(node));
    node.each_item(|item| items.push(item));
    items
}

fn records(out: &mut Collector, place: &Place, old: Node, new: Node) {
    let (mut before, mut seen) = (HashMap::new(), HashSet::new());
    old.each_field(|name, value| before.extend([(name, value)]));
    new.each_field(|name, value| {
        let place_of_field = place.in_field(&name);
        match before.get(&name) {
            _ if seen.contains(&name) => {}
            None if is_data(&name) && out.wants_only_additions() => {
                out.added_line(place, &format!("{name}: {}", summary(value)));
            }
            found => compare(out, &place_of_field, *found.unwrap_or(&Node::NULL), value),
        }
        seen.insert(name);
    });
    old.each_field(|name, value| {
        if seen.insert(name.clone()) {
            compare(out, &place.in_field(&name), value, Node::NULL);
        }
    });
}

/// `usual_key` is for items that have no key which the watch gives.
fn lists(out: &mut Collector, place: &Place, old: &[Node], new: &[Node], usual_key: Option<&str>) {
    let (gone, come) = without_common(old, new, |&item| fingerprint::of(item));
    let is_in_use = |steps: &&[String]| new.iter().any(|&item| key_of(item, steps).is_some());
    let given =
        out.key.filter(is_in_use).map(<[_]>::to_vec).or(usual_key.map(|it| vec![it.into()]));
    let is_given = given.is_some();
    let key = given.or_else(|| (!gone.is_empty()).then(|| obvious_key(old, new)).flatten());
    let key_of = |item| key_of(item, key.as_ref()?);

    let mut by_key = HashMap::<_, Vec<_>>::new();
    for (at, &item) in gone.iter().enumerate().rev() {
        by_key.entry(key_of(item)).or_default().push(at);
    }
    by_key.remove(&None);
    let mut unpaired = Vec::from_iter(gone.into_iter().map(Some));
    for item in come {
        match by_key.get_mut(&key_of(item)).and_then(Vec::pop).and_then(|at| unpaired[at].take()) {
            // A guessed key may be an author, who has written again.
            Some(before) if out.wants_only_additions() => {
                if !is_given
                    && !key.as_deref().is_some_and(is_sure)
                    && !has_same_words(before, item)
                {
                    out.added(place, item);
                }
            }
            Some(before) => {
                compare(out, &place.in_item(&name_of(item, key.as_deref())), before, item)
            }
            None => out.added(place, item),
        }
    }
    for item in unpaired.into_iter().flatten() {
        out.removed(place, item);
    }
}

/// A title that is only the item's fields would change with them, so the key stands in for it.
fn name_of(item: Node, key: Option<&[String]>) -> String {
    let title = title(item);
    let key = key.and_then(|steps| Some((steps.last()?, follow(item, steps)?)));
    match key {
        Some((name, key)) if summary(item).starts_with(title.trim_end_matches('…')) => {
            format!("{name} {}", one_line(&key.text(), 80))
        }
        _ => title,
    }
}

fn texts(out: &mut Collector, place: &Place, old: &str, new: &str) {
    let Some(opening) = entries::opening_label(new).or(entries::opening_label(old)) else {
        return lines::compare(out, place, old, new);
    };
    let [(old_preface, old), (new_preface, new)] = [old, new].map(|it| entries::split(it, opening));
    lists(out, place, &items(Node::written(&old)), &items(Node::written(&new)), Some(opening));
    if !out.wants_only_additions() {
        lines::compare(out, place, &old_preface, &new_preface);
    }
}
