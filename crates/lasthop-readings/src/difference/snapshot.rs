//! What is kept of a value, to compare the next one with: the value itself, or a sketch of it.

use super::{
    collector::{Collector, Place},
    large, values,
};
use crate::{
    changes::What,
    value::node::{Kind, Node},
};

const LARGEST_KEPT: usize = 256 << 10;

/// The value must be a record, since a sketch is kept as a list.
pub fn snapshot_of(value: Node, key: Option<&[String]>) -> String {
    debug_assert!(value.kind() == Kind::Record);
    match value.json().len() {
        ..=LARGEST_KEPT => value.json().to_owned(),
        _ => serde_json::to_string(&large::sketch_of(value, key)).expect("numbers serialise"),
    }
}

pub fn compare(out: &mut Collector, snapshot: &str, new: Node) {
    let whole = Node::parse(snapshot).filter(|old| old.kind() == Kind::Record);
    match whole {
        Some(old) if new.json().len() <= LARGEST_KEPT => {
            values::compare_wholes(out, old, new);
        }
        Some(old) => large::compare(out, large::sketch_of(old, out.key), new),
        None => match serde_json::from_str(snapshot) {
            Ok(sketch) => large::compare(out, sketch, new),
            Err(_) => out.always(&Place::default(), What::Differs(String::new())),
        },
    }
}
