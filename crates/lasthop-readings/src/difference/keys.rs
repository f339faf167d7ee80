//! Finds the field that says which item of a list is which.

use std::collections::HashSet;

use crate::value::{
    fingerprint,
    node::{Kind, Node},
    pointer::follow,
};

/// These are keys wherever they occur.
const SURE: [&str; 8] = ["id", "uuid", "identifier", "key", "sha", "hash", "oid", "number"];
const LIKELY: [&str; 9] =
    ["sku", "slug", "path", "uri", "url", "filename", "email", "name", "title"];
const WORDS: [&str; 6] = ["title", "subject", "text", "message", "body", "content"];
const MOST_TRIED: usize = 32;
/// In a shorter list, any field may differ between all items by chance.
const FEWEST_FOR_A_GUESS: usize = 3;

pub fn key_of(item: Node, steps: &[String]) -> Option<u64> {
    follow(item, steps).filter(|key| !key.is_blank()).map(fingerprint::of)
}

pub fn is_sure(key: &[String]) -> bool {
    key.iter().all(|name| SURE.iter().any(|it| it.eq_ignore_ascii_case(name)))
}

pub fn has_same_words(one: Node, other: Node) -> bool {
    WORDS.iter().all(|name| one.field(name).map(Node::json) == other.field(name).map(Node::json))
}

/// For an item alone.
pub fn sure_key_of(item: Node) -> Option<u64> {
    let (_, name) = candidates(item).into_iter().next().filter(|it| it.0 < SURE.len())?;
    key_of(item, &[name])
}

/// A field that every item has, and no two of one list share.
pub fn obvious_key(old: &[Node], new: &[Node]) -> Option<Vec<String>> {
    let keys_of = |items: &[Node], steps: &[String]| {
        let keys: Option<HashSet<_>> = items.iter().map(|&item| key_of(item, steps)).collect();
        keys.filter(|keys| keys.len() == items.len())
    };
    candidates(*new.first()?).into_iter().find_map(|(rank, name)| {
        let steps = vec![name];
        let (before, after) = (keys_of(old, &steps)?, keys_of(new, &steps)?);
        let stayed = before.intersection(&after).count();
        let is_borne_out = new.len() >= FEWEST_FOR_A_GUESS && stayed * 2 > old.len();
        (rank < usize::MAX || is_borne_out).then_some(steps)
    })
}

/// The best first.
fn candidates(item: Node) -> Vec<(usize, String)> {
    let mut all = Vec::new();
    item.each_field(|name, value| {
        if matches!(value.kind(), Kind::Text | Kind::Number) {
            let known = SURE.iter().chain(&LIKELY).position(|it| it.eq_ignore_ascii_case(&name));
            let is_an_id = name.ends_with("_id") || name.ends_with("Id");
            let rank = known.or(is_an_id.then_some(SURE.len() + LIKELY.len()));
            if known.is_some() || all.len() < MOST_TRIED {
                all.push((rank.unwrap_or(usize::MAX), name.into_owned()));
            }
        }
    });
    all.sort_by_key(|(rank, _)| *rank);
    all.truncate(MOST_TRIED);
    all
}
