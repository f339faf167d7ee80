//! Chooses the profile for a stored notice, and gathers what the profile needs to render it.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result};
use lasthop_profiles::{News, Profile};
use lasthop_wire::events::Object;

use crate::model::{
    notice::{Content, NoticeKind},
    person::Person,
    source::SourceName,
    topic::Target,
    watch::Watch,
};

pub struct Profiles {
    pub by_source: BTreeMap<SourceName, Arc<Profile>>,
    pub direct: Profile,
    /// For the watcher's own notices: confirmations, tests and warnings.
    pub own: Profile,
    /// The name that messages are signed with.
    pub sender: String,
}

impl Profiles {
    pub fn profile_for(&self, content: &Content) -> Result<&Profile> {
        match (content.kind, &content.source) {
            (NoticeKind::Event, Some(name)) => {
                self.of_source(name).with_context(|| format!("the config has no [sources.{name}]"))
            }
            (NoticeKind::Direct, _) => Ok(&self.direct),
            _ => Ok(&self.own),
        }
    }

    /// `None` if the config no longer names the source.
    pub fn of_source(&self, name: &SourceName) -> Option<&Profile> {
        self.by_source.get(name).map(Arc::as_ref)
    }

    pub fn news_of<'a>(&'a self, content: &'a Content, person: &'a Person) -> News<'a> {
        let news = self.news(&content.data, person);
        match (content.kind, &content.source, &content.target) {
            (NoticeKind::Event, Some(source), Some(target)) => {
                about(news, source, target, content.value.as_deref())
            }
            _ => news,
        }
    }

    /// What a person would call a watch. Its event, tool or task is named only once the source has
    /// accepted the watch: until then that name may be anyone's words.
    pub fn name_watch(
        &self,
        watch: &Watch,
        subject: &Object,
        person: &Person,
        locale: Option<&str>,
    ) -> String {
        let (source, target) = (&watch.topic.source, &watch.topic.target);
        let news = about(News { locale, ..self.news(subject, person) }, source, target, None);
        let event = if watch.is_unaccepted() { "" } else { news.event };
        self.of_source(source).unwrap_or(&self.own).name_watch(&News { event, ..news })
    }

    fn news<'a>(&'a self, data: &'a Object, person: &'a Person) -> News<'a> {
        let (locale, time_zone) = (person.locale.as_deref(), person.zone());
        News { sender: &self.sender, locale, time_zone, ..News::of("", data) }
    }
}

/// Adds what the watch knows: its source, its target and the value that it read.
fn about<'a>(
    news: News<'a>,
    source: &SourceName,
    target: &'a Target,
    value: Option<&str>,
) -> News<'a> {
    let mut details = vec![("source-name", source.to_string())];
    details.extend(value.map(|value| ("watched-value", value.to_owned())));
    let usual: &[_] = match (target, value) {
        (Target::Event { .. }, _) => &[],
        (Target::Tool(polled), _) => {
            details.push(("watched-field", polled.field().replace('_', " ")));
            &["new-value", "change"]
        }
        (Target::Task { .. }, Some("completed")) => &["task-completed", "task"],
        (Target::Task { .. }, Some("failed")) => &["task-failed", "task"],
        (Target::Task { .. }, Some("cancelled")) => &["task-cancelled", "task"],
        (Target::Task { .. }, _) => &["task-needs-input", "task"],
    };
    News { event: target.name(), usual, details, ..news }
}
