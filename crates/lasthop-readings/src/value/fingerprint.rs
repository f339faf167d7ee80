//! A hash of a value that is the same for any order of its items, fields and lines, and for any way
//! to write its numbers. It is stored, so it must never change.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

use super::{
    entries,
    node::{Kind, Node},
};
use crate::numbers::Decimal;

pub fn hash(text: &str) -> u64 {
    let mut hasher = SipHasher13::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

pub fn mix(one: u64, other: u64) -> u64 {
    let mut hasher = SipHasher13::new_with_keys(one, 1);
    hasher.write(&other.to_le_bytes());
    hasher.finish()
}

/// The lines that count.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Null, an empty text and a field that is not there are all the same.
pub fn of(node: Node) -> u64 {
    let mut sum = 0_u64;
    match node.kind() {
        Kind::Null => 0,
        Kind::Flag => hash(node.json()),
        Kind::Number => hash(&Decimal::parse(node.json()).unwrap_or_default().to_string()),
        Kind::Text => {
            let text = node.text();
            match text.contains('\n').then(|| entries::opening_label(&text)).flatten() {
                // Two records that swap a line have changed.
                Some(opening) => {
                    let (preface, list) = entries::split(&text, opening);
                    mix(of_lines(&preface), of(Node::written(&list)))
                }
                None => of_lines(&text),
            }
        }
        Kind::List => {
            node.each_item(|item| sum = sum.wrapping_add(mix(1, of(item))));
            mix(2, sum)
        }
        Kind::Record => {
            node.each_field(|name, value| match of(value) {
                0 => {}
                value => sum = sum.wrapping_add(mix(hash(&name), value)),
            });
            mix(3, sum)
        }
    }
}

fn of_lines(text: &str) -> u64 {
    lines_of(text).map(hash).fold(0, u64::wrapping_add)
}
