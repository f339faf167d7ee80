//! Tells an error from news, where a tool does not flag its errors.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::value::{
    node::{Kind, Node},
    showing::{one_line, summary},
};

const MOST_FIELDS: usize = 32;
const LONGEST_FIELD_NAME: usize = 40;
const LONGEST_ERROR: usize = 4000;
/// The fields of an error, in lower case and with no `_`.
const ERROR_FIELDS: [&str; 26] = [
    "error",
    "errors",
    "errorcode",
    "errormessage",
    "errordescription",
    "iserror",
    "message",
    "msg",
    "detail",
    "details",
    "reason",
    "title",
    "type",
    "object",
    "code",
    "status",
    "statuscode",
    "ok",
    "success",
    "requestid",
    "traceid",
    "retryafter",
    "documentationurl",
    "instance",
    "timestamp",
    "additionaldata",
];
/// A job that has failed still has one of these, beside its error.
const STATE_FIELDS: [&str; 5] = ["state", "status", "phase", "outcome", "conclusion"];

static ERROR_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix-u) (?m:^<error>) | \A (?: (?:(?:api|http|mcp|tool|server)\ )?[a-z.]{0,30}(?:error|exception)(?:\ [\ -9;-~]{1,60})?:\s*[!-~]
        | an\ error\ occurred | (?:failed|unable)\ to\ (?:fetch|connect|get|read|load|retrieve|reach)
        | request\ (?:failed|timed\ out) | upstream\ [\ -~]*\b5\d\d\b
        | (?:http\ )?(?:[45]\d\d[\ :-]{1,3})? (?: too\ many\ requests | rate\ limit(?:ed|\ exceeded|\ reached)
            | service\ (?:temporarily\ )?unavailable | bad\ gateway | gateway\ time-?out
            | internal\ server\ error ) )";
    Regex::new(pattern).expect("it is valid")
});

static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?ix-u) (?:\A|status|http|code|error|answered|returned|responded\ with)[\ :="]{0,4}(?:408|429|50[0234])\b
        | rate[\ _-]?limit | too\ many\ requests | time[d\ _-]{0,2}out | temporar | unavailable | bad\ gateway
        | try\ (?:again\ )?later | overloaded | connection | \beconn | internal[\ _]server"#;
    Regex::new(pattern).expect("it is valid")
});

/// What kind of value a result had.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Blank,
    Plain,
    List,
    /// Its first fields, but for those whose names are data, such as `T-17`.
    Record(Vec<Field>),
    /// The tool gave an error that the watch expects.
    Error,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Field {
    name: String,
    /// `None` for null.
    kind: Option<u8>,
}

pub struct Failure {
    pub words: String,
    /// Whether asking again may help, as after a 429.
    pub may_pass: bool,
}

impl Failure {
    pub fn in_words_of(value: Node) -> Self {
        let words = one_line(&summary(value), 500);
        Self { may_pass: PASSING.is_match(&words), words }
    }
}

impl Shape {
    pub fn of(value: Node) -> Self {
        let mut fields = Vec::new();
        value.each_field(|name, value| {
            if fields.len() < MOST_FIELDS && !is_data(&name) {
                let kind = (value.kind() != Kind::Null).then_some(value.kind() as u8);
                fields.push(Field { name: name.into_owned(), kind });
            }
        });
        match value.kind() {
            _ if value.is_blank() => Self::Blank,
            Kind::Record => Self::Record(fields),
            Kind::List => Self::List,
            _ => Self::Plain,
        }
    }
}

/// Whether a field's name is an id, a path or the like.
pub fn is_data(name: &str) -> bool {
    name.len() > LONGEST_FIELD_NAME
        || name.contains(|c: char| c.is_ascii_digit() || "./ ".contains(c))
}

/// For a value that is not blank. `watched` is the field that the pointer begins with.
pub fn failure_in(value: Node, last: Option<&Shape>, watched: Option<&str>) -> Option<Failure> {
    let was_structured = matches!(last, Some(Shape::List | Shape::Record(_)));
    let (is_error, has_lost_shape) = match (value.kind(), last) {
        (Kind::List, _) => (false, false),
        (Kind::Record, Some(Shape::Record(fields))) if !fields.is_empty() => {
            let is_marked = is_marked(value);
            let is_there = |name: &str| value.field(name).is_some();
            let is_another =
                !fields.iter().any(|it| is_there(&it.name)) && !watched.is_some_and(is_there);
            (is_marked && !keeps_enough(value, fields, watched), is_another)
        }
        (Kind::Record, _) => {
            let watched = watched.and_then(|name| value.field(name));
            let is_asked_for = watched.is_some_and(|it| it.kind() != Kind::Number);
            let is_bare = !is_asked_for && has_only_error_fields(value);
            (is_bare && is_marked(value), is_bare && was_structured)
        }
        _ => (is_error_text(&value.text()), was_structured),
    };
    (is_error || has_lost_shape).then(|| {
        let failure = Failure::in_words_of(value);
        Failure { may_pass: failure.may_pass || !is_error, ..failure }
    })
}

fn is_error_text(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("Traceback (most recent call last)")
        || (text.len() <= LONGEST_ERROR
            && text.lines().nth(2).is_none()
            && ERROR_TEXT.is_match(text))
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// Whether a record says that something has gone wrong.
fn is_marked(record: Node) -> bool {
    let mut is_marked = false;
    record.each_field(|name, value| {
        let is_http_error =
            || value.text().parse().is_ok_and(|code: u16| (400..600).contains(&code));
        is_marked |= match &*folded(&name) {
            "error" | "errors" | "errormessage" | "iserror" => {
                !value.is_empty() && !matches!(value.json(), "false" | "0")
            }
            "ok" | "success" => value.json() == "false",
            "object" | "type" | "status" | "statuscode" | "code" => {
                says_error(value) || is_http_error()
            }
            _ => false,
        };
    });
    is_marked
}

fn says_error(value: Node) -> bool {
    matches!(value.json(), r#""error""# | r#""ERROR""# | r#""fail""#)
}

/// An error has words too, which `{"ok": false}` alone has not.
fn has_only_error_fields(record: Node) -> bool {
    let (mut has_others, mut has_words) = (false, false);
    record.each_field(|name, value| {
        has_others |= !ERROR_FIELDS.contains(&&*folded(&name)) && !value.is_empty();
        has_words |=
            matches!(value.kind(), Kind::Text | Kind::List | Kind::Record) && !says_error(value);
    });
    has_words && !has_others
}

/// Whether a record that is marked is still what it was, and tells of a failure elsewhere.
fn keeps_enough(record: Node, last: &[Field], watched: Option<&str>) -> bool {
    let had = Vec::from_iter(last.iter().filter(|field| field.kind.is_some()));
    let (mut kept, mut has_state) = (0, false);
    record.each_field(|name, value| {
        let kind = Some(value.kind() as u8);
        if !value.is_empty() && had.iter().any(|it| it.name == name && it.kind == kind) {
            let is_state =
                STATE_FIELDS.contains(&&*name) && value.kind() == Kind::Text && !says_error(value);
            (kept, has_state) = (kept + 1, has_state || is_state || watched == Some(&name));
        }
    });
    has_state || kept * 2 > had.len()
}
