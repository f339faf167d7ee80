//! Puts an event into words: what happened, about what, why, and what to do next.

use jiff::{Timestamp, fmt::temporal::Pieces, tz::TimeZone};
use lasthop_serve::{
    public_url::web_url,
    wording::{Language, Variables},
};
use lasthop_wire::events::Object;
use serde::Serialize;
use serde_json::Value;

use super::Profile;

/// The message whose parts stand in for those that all others lack, or cannot fill from the event.
const FALLBACK: &str = "notice";
const LONGEST_SUBJECT: usize = 200;

#[derive(Clone)]
pub struct News<'a> {
    pub event: &'a str,
    pub data: &'a Object,
    pub sender: &'a str,
    pub locale: Option<&'a str>,
    /// With none, times are shown on the clock that the event gives them in.
    pub time_zone: Option<TimeZone>,
    pub is_reminder: bool,
    /// The messages that fit the way it was watched, for what the profile's own leave unsaid.
    pub usual: &'a [&'a str],
    /// Variables that the data cannot stand in for.
    pub details: Vec<(&'static str, String)>,
}

impl<'a> News<'a> {
    pub fn of(event: &'a str, data: &'a Object) -> Self {
        let (usual, details) = (&[], Vec::new());
        Self {
            event,
            data,
            sender: "",
            locale: None,
            time_zone: None,
            is_reminder: false,
            usual,
            details,
        }
    }
}

/// The watcher's own pages that a message leads to.
#[derive(Default)]
pub struct Links {
    /// In place of the event's own.
    pub main: Option<String>,
    pub seen: Option<String>,
    pub manage: Option<String>,
    pub unsubscribe: Option<String>,
}

/// What the mail templates see.
#[derive(Serialize)]
pub struct Letter {
    pub lang: String,
    sender: String,
    pub subject: String,
    pub heading: String,
    summary: String,
    quote: Option<Fact>,
    next_heading: String,
    next: String,
    actions: Vec<Fact>,
    /// The most important first.
    links: Vec<Link>,
    link: Option<Link>,
    facts: Vec<Fact>,
    pub footer: String,
    footer_links: Vec<Link>,
}

/// What a push says. It shows on a locked screen.
pub struct Brief {
    pub lang: String,
    pub heading: String,
    pub text: String,
    /// The label of the button that opens the settings.
    pub manage: String,
}

#[derive(Clone, Serialize)]
struct Link {
    label: String,
    url: String,
}

#[derive(Serialize)]
struct Fact {
    label: String,
    values: Vec<String>,
}

/// One event, in one language.
struct Writer<'a> {
    profile: &'a Profile,
    news: &'a News<'a>,
    language: Language<'a>,
    variables: Variables<'a>,
    /// The message that the profile's rules choose.
    chosen: Option<&'a str>,
}

impl Profile {
    pub fn word(&self, news: &News, links: Links) -> Letter {
        let (writer, rules) = (Writer::new(self, news), &self.rules);
        let part = |name| writer.part(name).unwrap_or_default();
        let link = |name, url: Option<String>| url.map(|url| Link { label: part(name), url });
        let main = link("link", links.main.or_else(|| self.link_in(news.data)));
        let (seen_first, seen_last) = match link("seen", links.seen) {
            seen if rules.confirm => (seen, None),
            seen => (None, seen),
        };
        let small_print =
            [seen_last, link("manage", links.manage), link("unsubscribe", links.unsubscribe)];
        let facts = match &rules.facts {
            Some(fields) => writer.facts(fields),
            None => {
                let plain = news.data.iter().filter(|(_, it)| it.is_string() || it.is_number());
                plain.filter_map(|(field, _)| writer.fact(field)).collect()
            }
        };
        Letter {
            lang: writer.language.tag.to_owned(),
            sender: news.sender.to_owned(),
            subject: writer.title("subject").chars().take(LONGEST_SUBJECT).collect(),
            heading: writer.title("heading"),
            summary: part("summary"),
            quote: rules.quote.as_ref().and_then(|field| writer.fact(field)),
            next_heading: part("next-heading"),
            next: part("next"),
            actions: writer.facts(&rules.actions),
            links: seen_first.into_iter().chain(main.clone()).collect(),
            link: main,
            facts,
            footer: part("footer"),
            footer_links: small_print.into_iter().flatten().collect(),
        }
    }

    pub fn word_briefly(&self, news: &News) -> Brief {
        let writer = Writer::new(self, news);
        let (heading, text) = (writer.title("heading"), writer.part("push").unwrap_or_default());
        let manage = writer.part("manage").unwrap_or_default();
        Brief { lang: writer.language.tag.to_owned(), heading, text, manage }
    }

    /// What a person would call a watch, from what is known of its subject.
    pub fn name_watch(&self, news: &News) -> String {
        Writer::new(self, news).first_of(&["watch", "unnamed-watch"]).unwrap_or_default()
    }

    pub fn link_in(&self, data: &Object) -> Option<String> {
        web_url(data.get(self.rules.link.as_ref()?)?.as_str()?).map(String::from)
    }
}

impl<'a> Writer<'a> {
    fn new(profile: &'a Profile, news: &'a News) -> Self {
        let language = profile.wording.choose(news.locale);
        let chosen = profile.rules.choice(news.data).and_then(|choice| choice.message.as_deref());
        let variables = Variables::with_capacity(news.data.len() + news.details.len() + 2);
        let mut writer = Self { profile, news, language, variables, chosen };
        for (field, value) in news.data {
            if let Some(text) = writer.text_of(field, value) {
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

    fn part(&self, name: &str) -> Option<String> {
        self.first_of(&[name])
    }

    fn first_of(&self, names: &[&str]) -> Option<String> {
        let own = [self.chosen, self.profile.rules.otherwise.as_deref()].into_iter().flatten();
        own.chain(self.news.usual.iter().copied()).chain([FALLBACK]).find_map(|message| {
            names.iter().find_map(|name| self.language.attribute(message, name, &self.variables))
        })
    }

    fn title(&self, name: &str) -> String {
        let text = self.part(name).unwrap_or_default();
        let as_reminder =
            || self.language.text("notice.reminder", &Variables::from_iter([("text", &*text)]));
        self.news.is_reminder.then(as_reminder).flatten().unwrap_or(text)
    }

    /// Of several fields with the same label, the first that the event has.
    fn facts(&self, fields: &[String]) -> Vec<Fact> {
        let mut facts: Vec<Fact> = Vec::new();
        for fact in fields.iter().filter_map(|field| self.fact(field)) {
            if facts.iter().all(|earlier| earlier.label != fact.label) {
                facts.push(fact);
            }
        }
        facts
    }

    fn fact(&self, field: &str) -> Option<Fact> {
        let value = self.news.data.get(field)?;
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values: Vec<_> = values.iter().filter_map(|value| self.text_of(field, value)).collect();
        let label =
            || self.part(&format!("field-{field}")).unwrap_or_else(|| field.replace('_', " "));
        (!values.is_empty()).then(|| Fact { label: label(), values })
    }

    fn text_of(&self, field: &str, value: &Value) -> Option<String> {
        let is_time = self.profile.rules.times.iter().any(|time| time == field);
        match value {
            Value::String(text) if text.trim().is_empty() => None,
            Value::String(text) if is_time => self.time_of(text).or_else(|| Some(text.clone())),
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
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
        // A source that writes Z may mean any clock, and a person's own zone may not be the source's.
        let needs_its_zone =
            local.offset() != offset || (own_zone.is_none() && text.ends_with(['Z', 'z']));
        Some(if needs_its_zone { format!("{written} {}", local.strftime("%Z")) } else { written })
    }
}
