//! A watch as people and models ask for it.

use jiff::SignedDuration;
use lasthop_profiles::Period;
use lasthop_readings::When;
use lasthop_wire::events::{Object, canonical};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{
    digest::Digest,
    error::{Error, Result, invalid},
    terms::Terms,
    topic::{Polled, Readable, Target, Topic},
};

const LONGEST_NAME: usize = 200;
const LONGEST_URI: usize = 2048;
const LONGEST_SCHEME: usize = 32;
const LONGEST_LABEL: usize = 80;
const LARGEST_JSON: usize = 2048;
const ONE_TARGET: &str = "give one of `event`, `tool`, `resource` and `task`";
const USUAL_INTERVAL: Period = Period(SignedDuration::from_mins(1));

// Models read the comments on its fields.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WatchRequest {
    /// A name from list_sources.
    pub source: String,
    /// To be told each time that this event happens. Give one of event, tool, resource and task.
    pub event: Option<String>,
    /// To be told when the result of this read-only tool changes.
    pub tool: Option<String>,
    /// To be told when the resource with this URI changes. It takes the same fields as a tool.
    pub resource: Option<String>,
    /// To be told when the task with this id ends or needs input.
    pub task: Option<String>,
    /// For the event or the tool, as its schema in list_sources asks.
    pub arguments: Option<Object>,
    /// A few words that name the watch in each subject, such as "New invoices".
    pub label: Option<String>,
    /// How often to call the tool or read the resource, such as "30s", "10m" or "1d". The default is "1m".
    pub every: Option<String>,
    /// A JSON pointer to the part of the result or the event that matters, such as "/status". It
    /// also leads into JSON that a text holds.
    pub pointer: Option<String>,
    /// A regular expression on the text. The value is its first group, or else the match. Several
    /// matches make a list.
    pub pick: Option<String>,
    /// What is no change: field names, pointers, or regular expressions for lines.
    pub ignore: Option<Vec<String>>,
    /// The field that says which item of a list is which. By default an obvious one is found.
    pub key: Option<String>,
    /// Tell only when all of these come to hold, and not again until they have stopped holding. An
    /// event is told if they hold for its data. Without it, each change is told.
    pub when: Option<When>,
    /// A value at the pointer, or a list of them, that ends the watch. It is told even if it is
    /// there from the start.
    #[schemars(with = "Option<Vec<String>>")]
    pub until: Option<Value>,
    /// true ends the watch with its first notice.
    pub once: Option<bool>,
    /// A time of the person's day, such as "08:00", or a period, such as "1h". All their watches
    /// with that value share one message.
    pub digest: Option<String>,
    /// true shows the reading, and stores nothing.
    pub dry_run: Option<bool>,
}

impl WatchRequest {
    /// Refuses what can be seen to be wrong without asking the source.
    pub fn read(self) -> Result<(Topic, Terms)> {
        self.check_fields_fit_the_target()?;
        let Self { source, event, task, label, every, pointer, pick, key, until, .. } = self;
        let (arguments, ignore) = (self.arguments.unwrap_or_default(), self.ignore);
        check_size("arguments", &canonical(&arguments))?;
        let mut terms = Terms {
            label: read_label(label)?,
            once: self.once == Some(true),
            digest: self.digest.map(|it| named("digest", Digest::try_from(it))).transpose()?,
            ..Terms::default()
        };
        let (pointer, when) = (json_pointer(pointer)?, conditions(self.when)?);
        let read = match (self.tool, self.resource) {
            (Some(_), Some(_)) => return invalid(ONE_TARGET),
            (Some(tool), None) => Some(Readable::Tool(one_line("tool", tool)?)),
            (None, Some(_)) if !arguments.is_empty() => {
                return invalid("arguments: a resource takes none, so put them in its URI");
            }
            (None, uri) => uri.map(resource).transpose()?,
        };
        let target = match (event, read, task) {
            (Some(event), None, None) => {
                terms = Terms { pointer, pick, when, ..terms };
                check_filter(&terms)?;
                Target::Event { event: one_line("event", event)? }
            }
            (None, Some(read), None) => {
                let polled = Polled {
                    read,
                    every: named("every", every.map_or(Ok(USUAL_INTERVAL), Period::try_from))?,
                    pointer: pointer.unwrap_or_default(),
                    until: last_values(until)?,
                    pick,
                    ignore: ignore.unwrap_or_default(),
                    key: key.map(|key| one_line("key", key)).transpose()?,
                    when,
                };
                polled.wish().map_err(Error::Invalid)?;
                Target::Polled(polled)
            }
            (None, None, Some(_)) if !arguments.is_empty() => {
                return invalid("arguments: a task takes none");
            }
            (None, None, Some(task)) => Target::Task { task: one_line("task", task)? },
            _ => return invalid(ONE_TARGET),
        };
        Ok((Topic { source: source.as_str().into(), target, arguments }, terms))
    }

    fn check_fields_fit_the_target(&self) -> Result<()> {
        let Self { every, until, ignore, key, pointer, pick, when, .. } = self;
        let ignores = ignore.as_ref().is_some_and(|it| !it.is_empty());
        let is_polled = self.tool.is_some() || self.resource.is_some();
        if !is_polled && (every.is_some() || until.is_some() || ignores || key.is_some()) {
            return invalid("every, until, ignore and key go only with a tool or a resource");
        }
        if self.task.is_some() && (pointer.is_some() || pick.is_some() || when.is_some()) {
            return invalid("pointer, pick and when go only with a tool, a resource or an event");
        }
        Ok(())
    }
}

fn resource(uri: String) -> Result<Readable> {
    let scheme = Url::parse(&uri).map(|it| it.scheme().len());
    let is_uri = scheme.is_ok_and(|length| length <= LONGEST_SCHEME) && uri.trim() == uri;
    if !is_uri || uri.len() > LONGEST_URI || uri.contains(|it: char| it.is_control() || it == '{') {
        return invalid(format!(
            "resource: expected a URI such as file:///notes.txt, with a template's {{parts}} filled in, in at most {LONGEST_URI} bytes"
        ));
    }
    Ok(Readable::Resource(uri))
}

fn check_filter(terms: &Terms) -> Result<()> {
    let is_narrowed = terms.pointer.is_some() || terms.pick.is_some();
    let Some((wish, when)) = terms.filter().map_err(Error::Invalid)?.zip(terms.when.as_ref())
    else {
        let fault = "with an event, pointer and pick say what `when` looks at: give `when` too";
        return if is_narrowed { invalid(fault) } else { Ok(()) };
    };
    if when.added || when.succeeds.is_some() || when.unchanged_for.is_some() {
        return invalid(
            "when: added, succeeds and unchanged_for go only with a tool or a resource",
        );
    }
    if wish.conditions.need_one_value() && !is_narrowed {
        return invalid(
            "when: an event's data is an object, so give a `pointer` to one value in it",
        );
    }
    Ok(())
}

fn conditions(when: Option<When>) -> Result<Option<Box<When>>> {
    let Some(mut when) = when.filter(|it| *it != When::default()) else { return Ok(None) };
    check_size("when", &json!(when).to_string())?;
    if when == (When { decimal_mark: when.decimal_mark, ..When::default() }) {
        return invalid("when: decimal_mark goes with above, below or equals");
    }
    let period = |text| named("when.unchanged_for", Period::try_from(text)).map(String::from);
    when.unchanged_for = when.unchanged_for.map(period).transpose()?;
    Ok(Some(Box::new(when)))
}

fn read_label(label: Option<String>) -> Result<Option<String>> {
    let label = label.as_deref().map(str::trim).filter(|it| !it.is_empty());
    if label.is_some_and(|it| it.chars().count() > LONGEST_LABEL || it.contains(char::is_control)) {
        return invalid(format!("label: expected one line of at most {LONGEST_LABEL} characters"));
    }
    Ok(label.map(str::to_owned))
}

fn named<T>(field: &str, read: Result<T, &str>) -> Result<T> {
    read.or_else(|fault| invalid(format!("{field}: {fault}")))
}

fn check_size(field: &str, json: &str) -> Result<()> {
    if json.len() > LARGEST_JSON {
        return invalid(format!("{field}: expected at most {LARGEST_JSON} bytes as JSON"));
    }
    Ok(())
}

fn one_line(field: &str, text: String) -> Result<String> {
    if text.is_empty() || text.len() > LONGEST_NAME || text.contains(char::is_control) {
        return invalid(format!("{field}: expected one line of 1 to {LONGEST_NAME} bytes"));
    }
    Ok(text)
}

fn json_pointer(text: Option<String>) -> Result<Option<String>> {
    match text.filter(|it| !it.is_empty()) {
        None => Ok(None),
        Some(text) if text.starts_with('/') => one_line("pointer", text).map(Some),
        Some(_) => invalid("pointer: a JSON pointer starts with a slash, such as /status"),
    }
}

fn last_values(until: Option<Value>) -> Result<Vec<Value>> {
    check_size("until", &json!(until).to_string())?;
    Ok(match until {
        Some(Value::Array(values)) => values,
        value => Vec::from_iter(value),
    })
}
