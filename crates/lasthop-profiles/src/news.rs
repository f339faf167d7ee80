//! What a profile is given to write about.

use jiff::tz::TimeZone;
use lasthop_wire::events::Object;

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
