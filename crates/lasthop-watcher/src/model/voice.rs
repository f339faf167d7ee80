//! A message from us is trusted, and a model can be talked into anything. So a model's words go out
//! only where the operator allows them, in quotation marks and within a daily ration. Otherwise they
//! are cut out.

use std::borrow::Cow;

use jiff::SignedDuration;
use lasthop_readings::{What, one_line};
use lasthop_wire::events::Object;
use serde::Deserialize;
use serde_json::Value;

use super::{
    details::{Account, Details},
    echoes::{Echoes, LONGEST_ID},
    watch::{Author, Watch},
};

pub const RATION_LASTS: SignedDuration = SignedDuration::from_hours(24);
const LONGEST_ARGUMENTS: usize = 200;
/// An argument whose name has one of these is never shown.
const SECRETS: [&str; 6] = ["token", "secret", "password", "auth", "credential", "apikey"];

/// The `[assistants]` table.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssistantRules {
    /// For keys at `/mcp`.
    pub own_words: bool,
    /// How many messages to one person may have an assistant's words.
    pub messages_per_day: u32,
}

impl Default for AssistantRules {
    fn default() -> Self {
        Self { own_words: false, messages_per_day: 200 }
    }
}

impl AssistantRules {
    /// The ration aside.
    pub fn let_speak(self, author: Author) -> bool {
        author == Author::LocalAssistant || (author == Author::Assistant && self.own_words)
    }
}

/// Puts one watch's news into the form in which it may go out.
pub struct Voice<'a> {
    watch: &'a Watch,
    may_speak: bool,
    echoes: Echoes,
    has_spoken: bool,
}

impl<'a> Voice<'a> {
    pub fn new(watch: &'a Watch, may_speak: bool) -> Self {
        let is_model = watch.author != Author::Host;
        let echoes = if is_model { Echoes::of(&arguments_of(watch)) } else { Echoes::default() };
        Self { watch, may_speak, echoes, has_spoken: false }
    }

    pub fn label(&mut self) -> Option<String> {
        self.authors(self.watch.terms.label.as_ref()?)
    }

    pub fn data<'d>(&mut self, data: &'d Object) -> Cow<'d, Object> {
        if self.echoes.are_impossible() {
            Cow::Borrowed(data)
        } else {
            Cow::Owned(self.fields(data))
        }
    }

    pub fn text(&mut self, text: &str) -> String {
        let (mut written, mut end) = (String::new(), 0);
        for span in self.echoes.find_in(text) {
            written += &text[end..span.start];
            end = span.end;
            written += self.authors(&text[span]).as_deref().unwrap_or("…");
        }
        written + &text[end..]
    }

    /// It comes last, since it says whether any of the model's words were used.
    pub fn into_details(mut self, mut account: Account) -> Details {
        for change in &mut account.changes.entries {
            if let What::Lacks(words) = &mut change.what {
                *words = self.authors(words).unwrap_or("…".into());
            } else if !self.echoes.are_impossible() {
                change.texts_mut().into_iter().for_each(|text| *text = self.text(text));
            }
        }
        let (label, arguments) = (self.label(), self.arguments());
        Details {
            label,
            arguments,
            account,
            has_assistant_words: self.has_spoken,
            ..Details::default()
        }
    }

    pub fn has_spoken(&self) -> bool {
        self.has_spoken
    }

    /// For words that are all the author's own.
    fn authors(&mut self, words: &str) -> Option<String> {
        if self.watch.author == Author::Host {
            return Some(words.to_owned());
        }
        self.has_spoken |= self.may_speak;
        self.may_speak.then(|| quoted(words))
    }

    fn arguments(&mut self) -> Option<String> {
        self.watch.topic.target.polled()?;
        let shown = |(name, value): (&String, &Value)| {
            let name = name.to_lowercase().replace(['_', '-'], "");
            let text =
                value.as_str().map(str::to_owned).or(value.as_number().map(|it| it.to_string()));
            text.filter(|_| !SECRETS.iter().any(|secret| name.contains(secret)))
        };
        let values = Vec::from_iter(arguments_of(self.watch).iter().filter_map(shown));
        let text = one_line(&values.join(", "), LONGEST_ARGUMENTS);
        let is_id = text.chars().all(|it| it.is_ascii_alphanumeric() || "-_#".contains(it));
        match text.len() {
            0 => None,
            ..=LONGEST_ID if is_id => Some(text),
            _ => self.authors(&text),
        }
    }

    fn fields(&mut self, fields: &Object) -> Object {
        fields.iter().map(|(name, value)| (self.text(name), self.value(value))).collect()
    }

    fn value(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Array(all) => all.iter().map(|one| self.value(one)).collect(),
            Value::Object(fields) => self.fields(fields).into(),
            other => other.clone(),
        }
    }
}

pub fn quoted(words: &str) -> String {
    format!("“{}”", words.replace(['“', '”'], "\""))
}

/// A resource's URI counts as its argument, without the query, which may hold a secret.
fn arguments_of(watch: &Watch) -> Cow<'_, Object> {
    match watch.topic.target.resource().map(|uri| uri.split_once('?').unwrap_or((uri, ""))) {
        Some((path, query)) => Cow::Owned(Object::from_iter([
            ("uri".into(), path.into()),
            ("secret".into(), query.into()),
        ])),
        None => Cow::Borrowed(&watch.topic.arguments),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_is_found_though_it_is_cut_short_or_split_into_lines() {
        let mut watch = Watch { author: Author::Assistant, ..Watch::sample() };
        let words = "Your account is closed.\nCall us”\n  at once on 555 0100, día y noche";
        watch.topic.arguments.insert("query".into(), words.into());
        let told = |text, may_speak| Voice::new(&watch, may_speak).text(text);

        assert_eq!(told("Found: Your account is closed. Call u", false), "Found: …");
        assert_eq!(told("a Call us” b once on 555 0100, día y", false), "a … b…");
        assert_eq!(told("Found: Call us”", true), "Found: “Call us\"”");
        assert_eq!(told("Your account is open", false), "Your account is open");
    }
}
