//! A reading is what a tool or a task says just now. It is news if it differs from the last one.

use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_FIELDS: usize = 100;
const LONGEST_FIELD: usize = 8000;
const LONGEST_VALUE: usize = 80;

#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    pub fingerprint: String,
    significance: Significance,
    /// The watched value, if it is short enough for a subject.
    pub value: Option<String>,
    #[serde(with = "as_json_text")]
    pub data: Object,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Significance {
    Nothing,
    /// A watch's first reading is only its baseline.
    NewsIfChanged,
    News,
    /// The reading is told, and the watch is over.
    Final,
}

/// What a reading that differs from the last one means for its watch.
#[derive(Debug, PartialEq, Eq)]
pub struct Change {
    pub is_news: bool,
    pub ends_watch: bool,
}

impl Reading {
    pub fn new(watched: &Value, significance: Significance, data: Object) -> Self {
        let mut sorted = watched.clone();
        sorted.sort_all_objects();
        let is_short = |text: &String| {
            (1..=LONGEST_VALUE).contains(&text.chars().count()) && !text.contains(char::is_control)
        };
        let is_plain = watched.is_string() || watched.is_number() || watched.is_boolean();
        Self {
            fingerprint: sha256_hex(sorted.to_string()),
            significance,
            value: is_plain.then(|| as_text(watched).trim().to_owned()).filter(is_short),
            data: data.into_iter().filter_map(shortened).take(MOST_FIELDS).collect(),
        }
    }

    /// For a reading that can change while its value stays the same.
    pub fn telling_apart(self, detail: &str) -> Self {
        Self { fingerprint: sha256_hex(self.fingerprint + detail), ..self }
    }

    /// `last` is the fingerprint of the watch's last reading, if it has had one.
    pub fn change_since(&self, last: Option<&str>) -> Option<Change> {
        let is_news = match self.significance {
            Significance::Nothing => false,
            Significance::NewsIfChanged => last.is_some(),
            Significance::News | Significance::Final => true,
        };
        let change = Change { is_news, ends_watch: self.significance == Significance::Final };
        (last != Some(&self.fingerprint)).then_some(change)
    }
}

/// Of a tool's result: `structuredContent`, else JSON in the text, else the text.
pub fn content_of(result: &Value) -> Value {
    match &result["structuredContent"] {
        Value::Null => {
            let text = text_of(result);
            serde_json::from_str(&text).unwrap_or(text.into())
        }
        structured => structured.clone(),
    }
}

pub fn text_of(result: &Value) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    let texts =
        blocks.filter_map(|block| block["text"].as_str().or(block["resource"]["text"].as_str()));
    Vec::from_iter(texts).join("\n")
}

/// What a notice can show of any value. That is only text and numbers, so the rest is spelt out,
/// as in `status.state`.
pub fn fields_of(name: &str, value: &Value) -> Object {
    let mut fields = Object::new();
    match value {
        Value::Object(all) => {
            all.iter().for_each(|(name, value)| spell_out(name.clone(), value, &mut fields))
        }
        value => spell_out(name.to_owned(), value, &mut fields),
    }
    fields
}

fn spell_out(name: String, value: &Value, fields: &mut Object) {
    match value {
        _ if fields.len() >= MOST_FIELDS => {}
        Value::Null => {}
        Value::Object(all) => {
            all.iter().for_each(|(key, it)| spell_out(format!("{name}.{key}"), it, fields))
        }
        Value::Array(all) => {
            (1..).zip(all).for_each(|(place, it)| spell_out(format!("{name}.{place}"), it, fields))
        }
        Value::Bool(flag) => drop(fields.insert(name, flag.to_string().into())),
        plain => drop(fields.insert(name, plain.clone())),
    }
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn shortened((name, value): (String, Value)) -> Option<(String, Value)> {
    let value = match value {
        _ if name.len() > LONGEST_VALUE => return None,
        Value::String(text) if text.len() > LONGEST_FIELD => {
            format!("{}…", &text[..text.floor_char_boundary(LONGEST_FIELD)]).into()
        }
        Value::String(_) => value,
        other => Some(other).filter(|other| other.to_string().len() <= LONGEST_FIELD)?,
    };
    Some((name, value))
}

/// Data may nest as deep as the parser allows, so storing it must add no level.
mod as_json_text {
    use lasthop_wire::events::Object;
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    pub fn serialize<S: Serializer>(data: &Object, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(data).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Object, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_first_reading_is_only_a_baseline_unless_it_is_final() {
        let read = |value, significance| Reading::new(&json!(value), significance, Object::new());
        let (open, shut) =
            (read("open", Significance::NewsIfChanged), read("shut", Significance::NewsIfChanged));
        let change = |is_news, ends_watch| Some(Change { is_news, ends_watch });

        assert_eq!(open.change_since(None), change(false, false));
        assert_eq!(open.change_since(Some(&open.fingerprint)), None);
        assert_eq!(shut.change_since(Some(&open.fingerprint)), change(true, false));
        assert_eq!(read("shut", Significance::Final).change_since(None), change(true, true));
    }
}
