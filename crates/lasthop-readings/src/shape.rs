//! Tells an error from news, where a tool does not flag its errors.

use serde::{Deserialize, Serialize};

use crate::{
    sentences,
    value::{
        node::{Kind, Node},
        showing::{one_line, summary},
    },
};

const MOST_FIELDS: usize = 32;
const LONGEST_FIELD_NAME: usize = 40;
const LONGEST_WRAPPED_ERROR: usize = 4000;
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
const UNDER_WAY: [&str; 8] =
    ["running", "queued", "pending", "inprogress", "building", "started", "processing", "waiting"];
/// A result with no other fields has no shape to lose.
const MESSAGE_FIELDS: [&str; 4] = ["message", "msg", "detail", "reason"];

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
    is_empty: bool,
    /// It is the state of a job that has not ended.
    is_under_way: bool,
}

pub struct Failure {
    pub words: String,
    /// Whether asking again may help, as after a 429.
    pub may_pass: bool,
}

impl Failure {
    pub fn in_words_of(value: Node) -> Self {
        let words = one_line(&summary(value), 500);
        Self { may_pass: sentences::may_pass(&words), words }
    }
}

impl Shape {
    pub fn of(value: Node) -> Self {
        let mut fields = Vec::new();
        value.each_field(|name, value| {
            if fields.len() < MOST_FIELDS && !is_data(&name) {
                let kind = (value.kind() != Kind::Null).then_some(value.kind() as u8);
                let is_under_way = STATE_FIELDS.contains(&&*name)
                    && value.kind() == Kind::Text
                    && UNDER_WAY.contains(&&*folded(&value.text()));
                let (name, is_empty) = (name.into_owned(), value.is_empty());
                fields.push(Field { name, kind, is_empty, is_under_way });
            }
        });
        match value.kind() {
            _ if value.is_blank() || sentences::says_nothing_found(value) => Self::Blank,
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

/// For a value that is not blank. `pointer` leads to what is watched.
pub fn failure_in(value: Node, last: Option<&Shape>, pointer: &[String]) -> Option<Failure> {
    let was_structured = matches!(last, Some(Shape::List | Shape::Record(_)));
    let watched = pointer.first().map(String::as_str);
    let watches_error = pointer.last().is_some_and(|it| ERROR_FIELDS.contains(&&*folded(it)));
    let (is_error, has_lost_shape) = match (value.kind(), last) {
        _ if !watches_error && wraps_an_error(value) => (true, false),
        (Kind::List, _) => (false, false),
        (Kind::Record, Some(Shape::Record(fields))) if !fields.is_empty() => {
            let is_there = |name: &str| value.field(name).is_some();
            let is_another = !fields.iter().any(|it| is_there(&it.name))
                && !watched.is_some_and(is_there)
                && (has_only_error_fields(value)
                    || !fields.iter().all(|it| MESSAGE_FIELDS.contains(&&*it.name)));
            (is_marked(value) && !keeps_enough(value, fields, watched), is_another)
        }
        (Kind::Record, _) => {
            let watched = watched.and_then(|name| value.field(name));
            let is_asked_for = watched.is_some_and(|it| it.kind() != Kind::Number);
            let is_bare = !is_asked_for && has_only_error_fields(value);
            (is_bare && is_marked(value), is_bare && was_structured)
        }
        _ => (sentences::is_error(&value.text()), was_structured),
    };
    (is_error || has_lost_shape).then(|| {
        let failure = Failure::in_words_of(value);
        Failure { may_pass: failure.may_pass || !is_error, ..failure }
    })
}

/// Such as `[{"error": "…"}]`, from a tool that must give a list.
fn wraps_an_error(value: Node) -> bool {
    if value.json().len() > LONGEST_WRAPPED_ERROR {
        return false;
    }
    let mut parts = Vec::from_iter(value.only_field().map(|(_, inner)| inner));
    value.each_item(|item| parts.push(item));
    let [inner] = parts[..] else { return false };
    let is_sure = || inner.only_field().is_some() || Failure::in_words_of(inner).may_pass;
    (is_marked(inner) && has_only_error_fields(inner) && is_sure()) || wraps_an_error(inner)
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
    let may_pass = Failure::in_words_of(record).may_pass;
    let (mut kept, mut has_state) = (0, false);
    record.each_field(|name, value| {
        let kind = Some(value.kind() as u8);
        let Some(before) = had.iter().find(|it| it.name == name && it.kind == kind) else { return };
        if value.is_empty() {
            kept += usize::from(before.is_empty && !may_pass);
            return;
        }
        let is_state = STATE_FIELDS.contains(&&*name)
            && value.kind() == Kind::Text
            && (!says_error(value) || (before.is_under_way && !may_pass));
        (kept, has_state) = (kept + 1, has_state || is_state || watched == Some(&name));
    });
    has_state || kept * 2 > had.len()
}
