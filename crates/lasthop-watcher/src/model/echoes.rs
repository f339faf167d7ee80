//! A source may repeat a watch's arguments in its news. Where a model chose them, that would let the
//! model write the message, so any argument that is more than an id is cut out of the news.

use std::borrow::Cow;

use lasthop_wire::events::Object;
use serde_json::Value;

use super::watch::Watch;

const LONGEST_ID: usize = 48;

impl Watch {
    pub fn without_echoes<'a>(
        &self,
        data: &'a Object,
        value: Option<&str>,
    ) -> (Cow<'a, Object>, Option<String>) {
        let mut phrases = Vec::new();
        if self.by_assistant {
            self.topic.arguments.values().for_each(|argument| collect(argument, &mut phrases));
        }
        if phrases.is_empty() {
            return (Cow::Borrowed(data), value.map(str::to_owned));
        }
        // Longest first: a phrase no longer matches once a shorter one is cut out of it.
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        (Cow::Owned(fields_without(data, &phrases)), value.map(|text| text_without(text, &phrases)))
    }
}

fn collect<'a>(value: &'a Value, phrases: &mut Vec<&'a str>) {
    let is_phrase = |text: &&str| {
        text.len() > LONGEST_ID || text.contains(char::is_whitespace) || text.contains("://")
    };
    match value {
        Value::String(text) => phrases.extend(Some(text.trim()).filter(is_phrase)),
        Value::Array(all) => all.iter().for_each(|one| collect(one, phrases)),
        Value::Object(all) => {
            phrases.extend(all.keys().map(|key| key.trim()).filter(is_phrase));
            all.values().for_each(|one| collect(one, phrases));
        }
        _ => {}
    }
}

fn fields_without(fields: &Object, phrases: &[&str]) -> Object {
    fields
        .iter()
        .map(|(name, value)| (text_without(name, phrases), without(value, phrases)))
        .collect()
}

fn without(value: &Value, phrases: &[&str]) -> Value {
    match value {
        Value::String(text) => text_without(text, phrases).into(),
        Value::Array(all) => all.iter().map(|one| without(one, phrases)).collect(),
        Value::Object(fields) => fields_without(fields, phrases).into(),
        other => other.clone(),
    }
}

fn text_without(text: &str, phrases: &[&str]) -> String {
    phrases.iter().fold(text.to_owned(), |text, phrase| text.replace(phrase, "…"))
}
