//! Compares a value with the sketch of one that was too large to keep. What is new or has changed is
//! named, and what was removed is only counted.

use super::{
    collector::{Collector, Place},
    keys::{key_of, sure_key_of},
    sketch::{HASH_MASK, Sketch},
};
use crate::{
    changes::What,
    value::{
        fingerprint::{self, hash, lines_of, mix},
        node::{Kind, Node},
        showing::summary,
    },
};

/// An item of an outermost list, a line, or a field outside any list.
struct Unit<'a> {
    /// Even, so that removed units can be counted.
    identity: u64,
    /// Odd. `None` if the identity covers all of the unit.
    content: Option<u64>,
    part: Part<'a>,
}

enum Part<'a> {
    Item(Node<'a>),
    Line(&'a str),
    Field(Node<'a>),
}

type Key<'a> = Option<&'a [String]>;

pub fn sketch_of(value: Node, key: Key) -> Sketch {
    let mut sketch = Sketch::default();
    add_to(&mut sketch, value, key, 1);
    sketch
}

pub fn compare(out: &mut Collector, mut old: Sketch, new: Node) {
    let (key, root) = (out.key, Place::default());
    add_to(&mut old, new, key, -1);
    let Some(mut counts) = old.into_counts() else {
        return out.always(&root, What::Differs(String::new()));
    };
    let removed: i32 =
        counts.iter().filter(|(hash, _)| *hash % 2 == 0).map(|it| *it.1.max(&0)).sum();
    let mut is_new = |hash| match counts.get_mut(&hash) {
        Some(count @ ..0) => {
            *count += 1;
            true
        }
        _ => false,
    };
    each_unit(new, key, &root, 0, &mut |place, Unit { identity, content, part }| match (
        is_new(identity),
        content.is_some_and(&mut is_new),
        part,
    ) {
        (true, _, Part::Item(item)) => out.added(place, item),
        (true, _, Part::Line(line)) => out.added_line(place, line),
        (_, true, Part::Item(item)) => out.other(place, What::Differs(summary(item))),
        (_, true, Part::Field(value)) => out.changed(place, "", &summary(value)),
        _ => {}
    });
    if removed > 0 {
        out.other(&root, What::SomeRemoved(removed as usize));
    }
}

fn add_to(sketch: &mut Sketch, value: Node, key: Key, times: i32) {
    each_unit(value, key, &Place::default(), 0, &mut |_, Unit { identity, content, .. }| {
        content.into_iter().chain([identity]).for_each(|hash| sketch.add(hash, times));
    });
}

fn each_unit(node: Node, key: Key, place: &Place, path: u64, visit: &mut dyn FnMut(&Place, Unit)) {
    let mut found = |identity, content: Option<u64>, part: Part| {
        let identity = mix(path, identity);
        let content = content.map(|content| mix(identity, content) & HASH_MASK | 1);
        visit(place, Unit { identity: identity & HASH_MASK & !1, content, part });
    };
    match node.kind() {
        _ if node.is_blank() => {}
        Kind::List => node.each_item(|item| {
            let content = fingerprint::of(item);
            let key = key.and_then(|steps| key_of(item, steps)).or_else(|| sure_key_of(item));
            found(key.unwrap_or(content), key.map(|_| content), Part::Item(item));
        }),
        Kind::Text if node.has_several_lines() => {
            lines_of(&node.text()).for_each(|line| found(hash(line), None, Part::Line(line)));
        }
        Kind::Record => node.each_field(|name, value| {
            each_unit(value, key, &place.in_field(&name), mix(path, hash(&name)), visit);
        }),
        _ => found(0, Some(fingerprint::of(node)), Part::Field(node)),
    }
}
