//! What a profile is given to write about.

use jiff::tz::TimeZone;
use lasthop_wire::events::Object;

#[derive(Clone)]
pub struct News<'a> {
    pub event: &'a str,
    pub data: &'a Object,
    pub sender: &'a str,
    pub locale: Option<&'a str>,
    /// With no zone, times are shown at the offset that the event gives.
    pub time_zone: Option<TimeZone>,
    pub is_reminder: bool,
    /// Messages for the kind of watch (an event, a tool or a task). They supply the parts that the
    /// profile's own messages lack.
    pub usual: &'a [&'a str],
    /// Variables that override the event's fields of the same name.
    pub details: Vec<(&'static str, String)>,
    /// It comes before the subject and the heading.
    pub label: Option<String>,
    /// What has changed. It comes before the summary, whatever the profile's words and layout.
    pub lead: String,
    /// It comes after the summary.
    pub postscript: String,
    /// It comes after the postscript, and in a push too.
    pub caveat: String,
    /// What a profile that lists every field lists in place of `data`.
    pub facts: Option<Object>,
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
            label: None,
            lead: String::new(),
            postscript: String::new(),
            caveat: String::new(),
            facts: None,
        }
    }
}

/// The watcher's own pages that a message leads to.
#[derive(Default)]
pub struct Links {
    /// Replaces the link in the event's data.
    pub main: Option<String>,
    /// The page on which a question is answered.
    pub answer: Option<String>,
    pub seen: Option<String>,
    pub manage: Option<String>,
    pub unsubscribe: Option<String>,
}
