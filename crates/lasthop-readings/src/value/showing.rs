//! A value in few enough words for a message or a reply. What is cut says how much is left out.

use std::fmt::Write;

use super::node::{Kind, Node, quoted};
use crate::numbers::Decimal;

const LONGEST_SUMMARY: usize = 2000;
const LONGEST_TITLE: usize = 120;
const LONGEST_SHOWN_KEY: usize = 16;
const BRIEF_BYTES: usize = 2000;
/// Fields that say what an item is, the best first.
const TITLES: [&str; 12] = [
    "title",
    "subject",
    "headline",
    "name",
    "filename",
    "summary",
    "message",
    "text",
    "label",
    "path",
    "description",
    "content",
];
const SHORT_KEYS: [&str; 4] = ["identifier", "key", "number", "id"];

/// `[+120]` stands for 120 more characters.
pub fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… [+{}]", &text[..end], text[end..].chars().count()),
        None => text.to_owned(),
    }
}

pub fn one_line(text: &str, most: usize) -> String {
    let is_space = |c: char| c.is_whitespace() || c.is_control();
    let words = text.split(is_space).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut line = String::from_iter(characters.by_ref().take(most));
    line.extend(characters.next().map(|_| '…'));
    line
}

/// Each text, number and flag in the value, with a path such as `steps.1.name` added to `path`.
pub fn each_leaf<'a>(node: Node<'a>, path: &mut String, visit: &mut dyn FnMut(&str, Node<'a>)) {
    let (length, mut position) = (path.len(), 0);
    let mut enter = |name: &str, part| {
        path.extend([if length > 0 { "." } else { "" }, name]);
        each_leaf(part, path, visit);
        path.truncate(length);
    };
    match node.kind() {
        Kind::Null => {}
        Kind::Record => node.each_field(|name, value| enter(&name, value)),
        Kind::List => node.each_item(|item| {
            position += 1;
            enter(&position.to_string(), item);
        }),
        _ => visit(path, node),
    }
}

/// All its values, each on a line of its own.
pub fn text_in(node: Node) -> String {
    let mut text = String::new();
    each_leaf(node, &mut String::new(), &mut |_, leaf| {
        text.extend([if text.is_empty() { "" } else { "\n" }, &leaf.text()]);
    });
    text
}

/// Such as `id: 7, author.name: Sample`.
pub fn summary(node: Node) -> String {
    if !node.is_container() {
        return cut(node.text().trim(), LONGEST_SUMMARY);
    }
    let (mut shown, mut left_out) = (String::new(), 0);
    each_leaf(node, &mut String::new(), &mut |path, leaf| match leaf.text().trim() {
        "" => {}
        text if shown.len() >= LONGEST_SUMMARY => left_out += text.chars().count(),
        text => {
            let comma = if shown.is_empty() { "" } else { ", " };
            let name =
                (path.parse::<usize>().is_err()).then(|| one_line(path, LONGEST_TITLE) + ": ");
            shown.extend([comma, &name.unwrap_or_default(), &cut(text, LONGEST_SUMMARY / 2)]);
        }
    });
    if left_out > 0 {
        let _ = write!(shown, " … [+{left_out}]");
    }
    if shown.is_empty() { cut(node.json(), LONGEST_TITLE) } else { shown }
}

/// What a person would call an item, on one line.
pub fn title(node: Node) -> String {
    let (mut best, mut key) = (None, None);
    each_leaf(node, &mut String::new(), &mut |path, leaf| {
        let (depth, name) = (path.matches('.').count(), path.rsplit('.').next().unwrap_or(path));
        let rank = |names: &[&str]| names.iter().position(|it| it.eq_ignore_ascii_case(name));
        // An author's name is not the item's.
        let is_own = depth == 0 || (depth == 1 && name != "name");
        if let Some(rank) = rank(&TITLES).filter(|_| is_own && !leaf.is_blank())
            && best.is_none_or(|(best, _)| (depth, rank) < best)
        {
            best = Some(((depth, rank), leaf));
        }
        if let Some(rank) = rank(&SHORT_KEYS).filter(|_| depth == 0)
            && leaf.json().len() <= LONGEST_SHOWN_KEY
            && key.is_none_or(|(best, _)| rank < best)
        {
            key = Some((rank, leaf));
        }
    });
    let Some((_, best)) = best else { return one_line(&summary(node), LONGEST_TITLE) };
    let (text, key) = (best.text(), key.map_or(Node::NULL, |(_, key)| key).text());
    let first_line = text.trim().lines().next().unwrap_or_default();
    let key = if first_line.contains(&*key) { "" } else { &key };
    one_line(&format!("{key} {first_line}"), LONGEST_TITLE)
}

pub fn title_of(json: &str) -> String {
    Node::parse(json).map(title).unwrap_or_default()
}

pub fn summary_of(json: &str) -> String {
    Node::parse(json).map(summary).unwrap_or_default()
}

/// The value as JSON of about 2,000 bytes at most. A number that a reader of JSON would round is
/// given as text.
pub fn brief(node: Node) -> String {
    let mut json = String::new();
    write_brief(node, &mut json);
    json
}

fn write_brief(node: Node, out: &mut String) {
    let (mut count, mut left_out) = (0, 0);
    let mut write_part = |name: Option<&str>, part, out: &mut String| {
        if out.len() >= BRIEF_BYTES {
            left_out += 1;
            return;
        }
        out.extend((count > 0).then_some(','));
        out.extend(name.map(|name| quoted(&cut(name, LONGEST_TITLE)) + ":"));
        write_brief(part, out);
        count += 1;
    };
    let (name, end) = match node.kind() {
        Kind::Record => {
            out.push('{');
            node.each_field(|name, value| write_part(Some(&name), value, out));
            (r#""…":"#, '}')
        }
        Kind::List => {
            out.push('[');
            node.each_item(|item| write_part(None, item, out));
            ("", ']')
        }
        Kind::Text | Kind::Number if !Decimal::survives_parsing(node.json()) => {
            let most = if out.is_empty() { BRIEF_BYTES } else { BRIEF_BYTES / 5 };
            return out.push_str(&quoted(&cut(&node.text(), most)));
        }
        _ => return out.push_str(node.json()),
    };
    if left_out > 0 {
        let _ = write!(out, r#"{}{name}"… [+{left_out}]""#, if count > 0 { "," } else { "" });
    }
    out.push(end);
}
