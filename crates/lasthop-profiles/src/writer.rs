//! Finds each part of a message in the language files, and fills it from the event.

use std::borrow::Cow;

use jiff::{Timestamp, fmt::temporal::Pieces, tz::TimeZone};
use lasthop_wire::events::Object;
use lasthop_wording::{Language, Variables, Wording};
use serde_json::Value;

use crate::{letter::Fact, news::News, rules::Rules};

/// The message that supplies a part if no other message has the part, or can fill it from the
/// event.
const FALLBACK: &str = "notice";

/// One event, in one language.
pub struct Writer<'a> {
    rules: &'a Rules,
    news: &'a News<'a>,
    pub language: Language<'a>,
    variables: Variables<'a>,
    /// The fields that hold one time, written out once for both a variable and a fact.
    times: Vec<(&'a str, Cow<'a, str>)>,
    /// The message that the profile's rules choose.
    chosen: Option<&'a str>,
    translated: Option<&'a Object>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Rules, wording: &'a Wording, news: &'a News) -> Self {
        let language = wording.choose(news.locale);
        let chosen = rules.choice(news.data).and_then(|choice| choice.message.as_deref());
        let variables = Variables::with_capacity(news.data.len() + news.details.len() + 2);
        let mut writer = Self {
            rules,
            news,
            language,
            variables,
            times: Vec::new(),
            chosen,
            translated: rules.translated(news.data, language.tag),
        };
        for (field, value) in news.data {
            if let Some(text) = writer.text_of(field, writer.in_its_language(field, value)) {
                if rules.times.contains(field) {
                    writer.times.push((field, text.clone()));
                }
                writer.variables.set(field, text);
            }
        }
        for (name, text) in &news.details {
            writer.variables.set(*name, text);
        }
        if !news.event.is_empty() {
            writer.variables.set("event", news.event);
        }
        writer.variables.set("sender", news.sender);
        writer
    }

    pub fn part(&self, name: &str) -> Option<Cow<'a, str>> {
        self.first_of(&[name])
    }

    pub fn first_of(&self, names: &[&str]) -> Option<Cow<'a, str>> {
        let own = [self.chosen, self.rules.otherwise.as_deref()].into_iter().flatten();
        own.chain(self.news.usual.iter().copied()).chain([FALLBACK]).find_map(|message| {
            names.iter().find_map(|name| self.language.attribute(message, name, &self.variables))
        })
    }

    pub fn title(&self, name: &str) -> String {
        let text = self.part(name).unwrap_or_default();
        let labelled = self.news.label.as_deref().and_then(|label| {
            self.language.text(
                "notice.labelled",
                &Variables::from_iter([("label", label), ("text", &*text)]),
            )
        });
        let text = labelled.map_or(text, Cow::Owned);
        let as_reminder =
            || self.language.text("notice.reminder", &Variables::from_iter([("text", &*text)]));
        self.news.is_reminder.then(as_reminder).flatten().unwrap_or_else(|| text.into_owned())
    }

    /// If several fields have the same label, only the first that the event has is listed.
    pub fn facts(&self, fields: &[String]) -> Vec<Fact<'a>> {
        let mut facts: Vec<Fact> = Vec::new();
        for fact in fields.iter().filter_map(|field| self.fact(field)) {
            if facts.iter().all(|earlier| earlier.label != fact.label) {
                facts.push(fact);
            }
        }
        facts
    }

    pub fn fact(&self, field: &str) -> Option<Fact<'a>> {
        self.fact_of(field, self.news.data.get(field)?)
    }

    pub fn fact_of(&self, field: &str, value: &'a Value) -> Option<Fact<'a>> {
        let value = self.in_its_language(field, value);
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values: Vec<minijinja::Value> = match self.times.iter().find(|(name, _)| *name == field)
        {
            Some((_, time)) => vec![time.into()],
            None => values.iter().filter_map(|it| Some(self.text_of(field, it)?.into())).collect(),
        };
        let label = || {
            self.part(&["field-", field].concat()).unwrap_or_else(|| field.replace('_', " ").into())
        };
        (!values.is_empty()).then(|| Fact { label: label(), values })
    }

    pub fn in_its_language(&self, field: &str, value: &'a Value) -> &'a Value {
        self.translated.and_then(|fields| fields.get(field)).unwrap_or(value)
    }

    fn text_of(&self, field: &str, value: &'a Value) -> Option<Cow<'a, str>> {
        let is_time = self.rules.times.iter().any(|time| time == field);
        match value {
            Value::String(text) if text.trim().is_empty() => None,
            Value::String(text) if is_time => {
                Some(self.time_of(text).map_or(text.into(), Cow::Owned))
            }
            Value::String(text) => Some(text.into()),
            Value::Number(number) => Some(number.to_string().into()),
            Value::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    /// An RFC 3339 time, as people write it.
    fn time_of(&self, text: &str) -> Option<String> {
        let (time, offset) =
            (text.parse::<Timestamp>().ok()?, Pieces::parse(text).ok()?.to_numeric_offset()?);
        let own_zone = &self.news.time_zone;
        let local = time.to_zoned_datetime(own_zone.clone().unwrap_or(TimeZone::fixed(offset)));
        let written = self.language.date_and_time(local.datetime());
        // The zone is named if it differs from the source's, or if the source wrote Z, which says
        // nothing of local time.
        let needs_its_zone =
            local.offset() != offset || (own_zone.is_none() && text.ends_with(['Z', 'z']));
        Some(if needs_its_zone { format!("{written} {}", local.strftime("%Z")) } else { written })
    }
}
