//! Rewrites a value as compact JSON: JSON in a text is opened, bytes become a short stand-in, and
//! what is ignored is left out.

use std::borrow::Cow;

use regex::Regex;

use super::{
    fingerprint::hash,
    node::{Kind, Node, quoted},
};

/// What is nested deeper counts as text, since each level is parsed again.
const DEEPEST: usize = 24;
const SHORTEST_BASE64: usize = 256;

#[derive(Clone, Default)]
pub struct Ignored {
    /// Fields with these names, at any depth.
    pub names: Vec<String>,
    /// From the value's root. A path may leave out a list's position, or give `*` for any step.
    pub paths: Vec<Vec<String>>,
    pub lines: Vec<Regex>,
}

enum Step<'a> {
    Field(Cow<'a, str>),
    Position(usize),
}

pub fn tidy(node: Node, ignored: &Ignored, out: &mut String) {
    out.reserve(node.json().len());
    write(node, ignored, None, out);
}

/// Stands for an image, or other bytes in base64.
pub fn stand_in(media_type: &str, base64: &str) -> String {
    let kind = if media_type.is_empty() { "data" } else { media_type };
    format!("[{kind}, {} B, {:012x}]", base64.len() / 4 * 3, hash(base64) >> 16)
}

/// The way from the root to a value, with its last step first.
struct Path<'a> {
    step: Step<'a>,
    parent: Option<&'a Path<'a>>,
    depth: usize,
}

fn write(node: Node, ignored: &Ignored, path: Option<&Path>, out: &mut String) {
    let (depth, mut count) = (path.map_or(0, |it| it.depth), 0);
    let mut write_part = |step: Step, value: Node, out: &mut String| {
        let path = Path { step, parent: path, depth: depth + 1 };
        if !ignored.covers(&path) {
            out.extend((count > 0).then_some(','));
            if let Step::Field(name) = &path.step {
                out.push_str(&quoted(name));
                out.push(':');
            }
            write(value, ignored, Some(&path), out);
            count += 1;
        }
    };
    match node.kind() {
        Kind::List | Kind::Record if depth >= DEEPEST => out.push_str(&quoted(node.json())),
        Kind::Record => {
            out.push('{');
            node.each_field(|name, value| write_part(Step::Field(name), value, out));
            out.push('}');
        }
        Kind::List => {
            let mut position = 0;
            out.push('[');
            node.each_item(|item| {
                write_part(Step::Position(position), item, out);
                position += 1;
            });
            out.push(']');
        }
        Kind::Text => {
            let text = node.text();
            let holds_json = text.starts_with(['{', '[']) && depth < DEEPEST;
            match holds_json.then(|| Node::parse(&text)).flatten() {
                Some(inner) => write(inner, ignored, path, out),
                None if is_base64(&text) => out.push_str(&quoted(&stand_in("", &text))),
                None if !ignored.lines.is_empty() && (depth == 0 || text.contains('\n')) => {
                    out.push_str(&quoted(&ignored.without_lines(&text)));
                }
                None => out.push_str(node.json()),
            }
        }
        _ => out.push_str(node.json()),
    }
}

fn is_base64(text: &str) -> bool {
    let bytes = text.strip_prefix("data:").and_then(|it| it.split_once(";base64,"));
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let digits = bytes.map_or(text, |(_, digits)| digits);
    digits.len() >= SHORTEST_BASE64
        && digits.len().is_multiple_of(4)
        && digits.bytes().all(is_digit)
}

impl Ignored {
    /// An entry that names a field is no pattern too, or `time` would hide a line with "timeout".
    pub fn fitted_to(&self, node: Node) -> Self {
        let mut fitted = self.clone();
        drop_field_names(node, &mut fitted.lines);
        fitted
    }

    fn covers(&self, path: &Path) -> bool {
        matches!(&path.step, Step::Field(name) if self.names.iter().any(|it| it == name))
            || self.paths.iter().any(|steps| fits(steps, Some(path), true))
    }

    fn without_lines(&self, text: &str) -> String {
        let is_kept = |line: &&str| !self.lines.iter().any(|it| it.is_match(line.trim_end()));
        text.split_inclusive('\n').filter(is_kept).collect()
    }
}

fn drop_field_names(node: Node, patterns: &mut Vec<Regex>) {
    if !patterns.is_empty() {
        node.each_item(|item| drop_field_names(item, patterns));
        node.each_field(|name, value| {
            patterns.retain(|it| it.as_str() != name);
            drop_field_names(value, patterns);
        });
    }
}

fn fits(steps: &[String], path: Option<&Path>, is_last: bool) -> bool {
    let Some(Path { step, parent, .. }) = path else { return steps.is_empty() };
    let is_named = |wanted: &String| match step {
        _ if wanted == "*" => true,
        Step::Field(name) => name == wanted,
        Step::Position(position) => wanted.parse() == Ok(*position),
    };
    match steps.split_last() {
        Some((last, rest)) if is_named(last) => fits(rest, *parent, false),
        _ => !is_last && matches!(step, Step::Position(_)) && fits(steps, *parent, false),
    }
}
