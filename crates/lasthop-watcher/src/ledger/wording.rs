//! Adds to an event's data what its watch knows: its source, its label, and what has changed.

use lasthop_profiles::{News, Profile};
use lasthop_readings::{Change, Fields, What, fields_of, one_line, title_of};
use lasthop_wire::events::{Object, canonical};
use lasthop_wording::Language;

use super::phrases::Phrases;
use crate::model::{
    details::{Account, Details, Section},
    source::SourceName,
    topic::{Polled, Readable, Target},
    voice::quoted,
};

const LONGEST_PUSH: usize = 300;
const ROOM_FOR_FACTS: usize = 64 << 10;
const MOST_RESTLESS_NAMED: usize = 3;

pub struct About<'a> {
    pub source: &'a SourceName,
    pub target: &'a Target,
    /// The watched value of a tool's result, or a task's status.
    pub value: Option<&'a str>,
    pub details: Option<&'a Details>,
}

impl<'a> About<'a> {
    pub fn added_to(&self, mut news: News<'a>, profile: &Profile) -> News<'a> {
        let (none, language) = (Details::default(), profile.language(news.locale));
        let details = self.details.unwrap_or(&none);
        news.event = self.target.name();
        news.label = details.label.clone();
        news.details.push(("source-name", self.source.to_string()));
        news.details.extend(self.value.map(|value| ("watched-value", value.to_owned())));
        with_phrases(language, self.target, details, |phrases| {
            match self.target {
                Target::Polled(polled) => self.add_reading(&mut news, polled, details, phrases),
                Target::Task { .. } if details.question.is_some() => {
                    news.usual = &["task-question", "task-needs-input", "task"];
                }
                Target::Task { .. } => news.usual = usual_for_task(self.value),
                Target::Event { .. } => add_event(&mut news, details, profile),
            }
            if self.target.polled().is_some() || details.account.waited > 1 {
                news.lead = phrases.list(&details.account.changes);
            }
            news.postscript = brake_note(&details.account, phrases).unwrap_or_default();
        });
        with_caveat(news, details, language)
    }

    fn add_reading(&self, news: &mut News, polled: &Polled, details: &Details, phrases: Phrases) {
        let changes = &details.account.changes;
        let values = match &changes.entries[..] {
            [] => Some(&[][..]),
            [Change { item, field, what: What::Values { values, .. }, .. }]
                if item.is_empty() && field.is_empty() =>
            {
                Some(&values[..])
            }
            _ => None,
        };
        if is_whole_resource(polled) {
            news.label.get_or_insert_with(|| phrases.name.to_owned());
        }
        news.usual = match values {
            _ if news.label.is_some() => &["labelled", "change"],
            Some(_) => &["new-value", "change"],
            None => &["change"],
        };
        let call = match (&polled.read, &details.arguments) {
            (Readable::Tool(tool), Some(arguments)) => format!("{tool} ({arguments})"),
            (Readable::Resource(_), Some(uri)) => uri.clone(),
            (read, None) => read.name().to_owned(),
        };
        news.details.extend([
            ("watched-field", phrases.name.to_owned()),
            ("watched-before", phrases.old_value(values.unwrap_or_default())),
            ("watched-difference", phrases.headline(changes)),
            ("watched-call", call),
        ]);
        add_push(news, &phrases.list(changes));
        // Its fields are then the watched value itself, and what has not changed is left out.
        if polled.pointer.is_empty() && !changes.is_empty() {
            news.facts = Some(Object::new());
        }
    }
}

pub fn digest<'a>(mut news: News<'a>, details: &Details, language: Language) -> News<'a> {
    let (mut headlines, mut parts) = (Vec::new(), Vec::new());
    for Section { source, target, details } in &details.sections {
        let name =
            details.label.as_deref().or(details.arguments.as_deref()).unwrap_or(target.name());
        with_phrases(language, target, details, |phrases| {
            let changes = &details.account.changes;
            headlines.push(format!("{name}: {}", phrases.headline(changes)));
            parts.push(format!("{name} ({source})\n{}", phrases.list(changes)));
        });
    }
    let phrases =
        Phrases { language, name: "", subject: "", is_labelled: false, are_events: false };
    add_push(&mut news, &headlines.join("; "));
    news.details.push(("watched-difference", phrases.first_of(headlines.into_iter(), parts.len())));
    with_caveat(News { usual: &["digest"], lead: parts.join("\n\n"), ..news }, details, language)
}

/// An assistant's words are quoted, and come under its name.
pub fn direct<'a>(mut news: News<'a>, details: &Details, language: Language) -> News<'a> {
    news.usual = match (details.has_assistant_words, details.question.is_some()) {
        (true, true) => &["question", "assistant"],
        (true, false) => &["assistant"],
        (false, _) => &["question"],
    };
    if details.has_assistant_words {
        news.label = language.text("assistant", &Default::default());
        for field in ["title", "body"] {
            let words =
                news.data.get(field).and_then(|it| it.as_str()).filter(|it| !it.trim().is_empty());
            news.details.extend(words.map(|it| (field, quoted(it))));
        }
    }
    with_caveat(news, details, language)
}

pub fn with_caveat<'a>(news: News<'a>, details: &Details, language: Language) -> News<'a> {
    let caveat = || language.attribute("changed", "by-assistant", &Default::default());
    let caveat = details.has_assistant_words.then(caveat).flatten();
    News { caveat: caveat.unwrap_or_default().into_owned(), ..news }
}

fn with_phrases(
    language: Language,
    target: &Target,
    details: &Details,
    write: impl FnOnce(Phrases),
) {
    let subject = details.arguments.as_deref().map(without_folders);
    let name = match target.polled().map(Polled::field) {
        None => String::new(),
        Some(None) if target.resource().is_some() => {
            subject.clone().unwrap_or(target.name().into())
        }
        Some(field) => field.as_deref().unwrap_or(target.name()).replace('_', " "),
    };
    write(Phrases {
        language,
        name: &name,
        subject: subject.as_ref().unwrap_or(&name),
        is_labelled: details.label.is_some() || target.polled().is_some_and(is_whole_resource),
        are_events: target.polled().is_none(),
    });
}

/// Its name then stands in for a label.
fn is_whole_resource(polled: &Polled) -> bool {
    matches!(polled.read, Readable::Resource(_)) && polled.pointer.is_empty()
}

/// A subject has no room for a whole path.
fn without_folders(path: &str) -> String {
    match path.rsplit_once(['/', '\\']) {
        Some((_, file)) if path.starts_with('“') && file.len() > '”'.len_utf8() => {
            format!("“{file}")
        }
        Some((_, file)) if !path.starts_with('“') && !file.is_empty() => file.to_owned(),
        _ => path.to_owned(),
    }
}

fn add_event(news: &mut News, details: &Details, profile: &Profile) {
    let is_nested = || news.data.values().any(|it| !it.is_string() && !it.is_number());
    if details.account.waited > 1 {
        news.usual = &["several"];
        news.details.push(("update-count", details.account.waited.to_string()));
        news.facts = Some(Object::new());
        return;
    }
    if profile.lists_every_field() && is_nested() {
        let mut facts = Fields::within(ROOM_FOR_FACTS);
        fields_of("", &canonical(news.data), &mut facts);
        news.facts = Some(facts.into_map());
    }
    if details.label.is_some() && profile.lists_every_field() && !news.data.is_empty() {
        news.usual = &["labelled"];
        news.details.push(("watched-difference", title_of(&canonical(news.data))));
    }
}

fn add_push(news: &mut News, changes: &str) {
    let text = one_line(&changes.trim_start_matches("- ").replace("\n- ", "; "), LONGEST_PUSH);
    news.details.extend((!text.is_empty()).then_some(("watched-changes", text)));
}

fn usual_for_task(status: Option<&str>) -> &'static [&'static str] {
    match status {
        Some("completed") => &["task-completed", "task"],
        Some("failed") => &["task-failed", "task"],
        Some("cancelled") => &["task-cancelled", "task"],
        _ => &["task-needs-input", "task"],
    }
}

fn brake_note(account: &Account, phrases: Phrases) -> Option<String> {
    let note = account.was_braked.then(|| phrases.say("braked", &[]))?;
    let fields = account.changes.restless_fields();
    if !(1..=MOST_RESTLESS_NAMED).contains(&fields.len()) {
        return Some(note);
    }
    Some(format!("{note} {}", phrases.say("restless", &[("what", &fields.join(", "))])))
}
