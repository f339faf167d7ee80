//! Puts changes into words: a few for a subject, and all of them for the body.

use lasthop_readings::{Change, Changes, What, one_line};
use lasthop_wording::{Language, Variables};

use crate::model::field_names::{is_incidental, telling};

/// A headline takes no further change once it is this long.
const FULL_HEADLINE: usize = 100;
const LONGEST_IN_HEADLINE: usize = 120;
/// An old value that is longer is left to the body.
const LONGEST_OLD_VALUE: usize = 40;

#[derive(Clone, Copy)]
pub struct Phrases<'a> {
    pub language: Language<'a>,
    /// What the watched value is called.
    pub name: &'a str,
    /// What its tool is asked about, such as a file.
    pub subject: &'a str,
    /// Whether the reader has just seen a label, which stands for `name`.
    pub is_labelled: bool,
    /// Each addition is an event, and not an item of a list.
    pub are_events: bool,
}

impl Phrases<'_> {
    /// The text of an attribute of the message `changed`.
    pub fn say(&self, phrase: &str, variables: &[(&str, &str)]) -> String {
        let variables = Variables::from_iter(variables.iter().copied());
        self.language.attribute("changed", phrase, &variables).unwrap_or_default().into_owned()
    }

    /// A timestamp or an id that changes along with something else is left to the body.
    pub fn headline(&self, changes: &Changes) -> String {
        let is_main =
            |it: &&Change| !(matches!(it.what, What::Values { .. }) && is_incidental(&it.field));
        let mut entries = Vec::from_iter(changes.entries.iter().filter(is_main));
        if entries.is_empty() {
            entries.extend(&changes.entries);
        }
        let count = entries.len() + changes.left_out;
        entries.sort_by_key(|it| !matches!(it.what, What::Added { .. }));
        let mut last: Option<&Change> = None;
        let parts = entries.into_iter().map(|change| {
            let goes_on = last.replace(change).is_some_and(|it| it.item == change.item);
            match &change.what {
                What::Added { title, .. } if goes_on => one_line(title, LONGEST_IN_HEADLINE),
                _ => self.briefly(change),
            }
        });
        self.first_of(parts, count)
    }

    /// As many of `count` parts as fit a subject, and how many more there are.
    pub fn first_of(&self, parts: impl Iterator<Item = String>, count: usize) -> String {
        let (mut text, mut shown) = (String::new(), 0);
        for part in parts {
            if shown > 0 && text.chars().chain(part.chars()).count() > FULL_HEADLINE {
                break;
            }
            text.extend([if shown > 0 { "; " } else { "" }, &part]);
            shown += 1;
        }
        match count - shown {
            _ if shown == 0 => self.say("differs", &[("name", self.name)]),
            0 => text,
            more => self.say("more", &[("text", &text), ("count", &more.to_string())]),
        }
    }

    /// Such as ", was packing", to follow a new value.
    pub fn old_value(&self, values: &[String]) -> String {
        let new = values.last();
        let old = values.first().filter(|&first| Some(first) != new).or(values.iter().nth_back(1));
        let fits = |old: &&String| (1..=LONGEST_OLD_VALUE).contains(&old.chars().count());
        old.filter(fits)
            .map(|old| self.say("was", &[("old", &one_line(old, LONGEST_OLD_VALUE))]))
            .unwrap_or_default()
    }

    pub fn list(&self, changes: &Changes) -> String {
        let mut lines = Vec::from_iter(changes.entries.iter().map(|it| self.in_full(it)));
        if changes.left_out > 0 {
            lines.push(self.say("left-out", &[("count", &changes.left_out.to_string())]));
        }
        Vec::from_iter(lines.iter().map(|line| format!("- {}", line.replace('\n', "\n  "))))
            .join("\n")
    }

    fn briefly(&self, change: &Change) -> String {
        // A line without its digits says nothing that the new line does not.
        let field = if change.field.contains('…') { "" } else { &change.field };
        let place = place_of(&change.item, telling(field.split('.')).join("."));
        let short = |text| one_line(text, LONGEST_IN_HEADLINE);
        let name = one_line(if place.is_empty() { self.name } else { &place }, LONGEST_IN_HEADLINE);
        match &change.what {
            What::Values { values, .. } => {
                let new = short(values.last().map_or("", String::as_str));
                let phrase = match new.is_empty() {
                    true => "gone",
                    false if place.is_empty() && self.is_labelled => "now",
                    false => "is-now",
                };
                self.say(phrase, &[("name", &name), ("new", &new)]) + &self.old_value(values)
            }
            What::Differs(_) => self.say("differs", &[("name", &name)]),
            what => after(&one_line(&change.item, LONGEST_OLD_VALUE), short(&self.statement(what))),
        }
    }

    fn in_full(&self, change: &Change) -> String {
        let place = place_of(&change.item, change.field.clone());
        let name = if place.is_empty() { self.name } else { &place };
        let (line, more) = match &change.what {
            What::Values { values, skipped } => (after(name, self.chain(values, *skipped)), ""),
            What::Differs(text) => (self.say("differs", &[("name", name)]), &**text),
            what @ (What::Added { details: text, .. } | What::Answers(text)) => {
                (after(&place, self.statement(what)), &**text)
            }
            what => (after(&place, self.statement(what)), ""),
        };
        if more.is_empty() { line } else { format!("{line}\n{more}") }
    }

    fn statement(&self, what: &What) -> String {
        let (phrase, text) = match what {
            What::Added { title, .. } if self.are_events => return title.clone(),
            What::Added { title, .. } => ("added", title),
            What::Removed(title) => ("removed", title),
            What::SomeRemoved(count) => ("some-removed", &count.to_string()),
            What::Says(line) => ("says", line),
            What::Lacks(words) => ("lacks", words),
            What::Answers(_) => ("answers", &self.subject.to_owned()),
            What::Fails(error) => ("fails", error),
            What::Unchanged(period) => ("unchanged", period),
            What::Values { .. } | What::Differs(_) => unreachable!("these name their field"),
        };
        self.say(phrase, &[("what", text)])
    }

    /// Such as `59.90 → 49.90`. A first value that is not known is left out.
    fn chain(&self, values: &[String], skipped: usize) -> String {
        let shown = |value: &String| {
            if value.is_empty() { self.say("nothing", &[]) } else { value.clone() }
        };
        let mut steps = Vec::from_iter(values.iter().skip_while(|it| it.is_empty()).map(shown));
        if skipped > 0 {
            steps.insert(1.min(steps.len()), format!("… [+{skipped}]"));
        }
        steps.join(" → ")
    }
}

fn place_of(item: &str, field: String) -> String {
    if field.is_empty() { item.to_owned() } else { after(item, field) }
}

fn after(place: &str, text: String) -> String {
    if place.is_empty() { text } else { format!("{place}: {text}") }
}
