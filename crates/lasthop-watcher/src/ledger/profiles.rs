//! Chooses the profile for a stored notice, and gathers what the profile needs to render it.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result};
use lasthop_channels::Signature;
use lasthop_profiles::{News, Profile};
use lasthop_readings::{Change, Changes, What, summary_of, title_of};
use lasthop_wire::events::Object;

use super::wording::{self, About};
use crate::model::{
    new_event::NewEvent,
    notice::{Content, NoticeKind, ON_BEHALF_OF},
    person::Person,
    source::SourceName,
    stage::Course,
    topic::{Target, Topic},
    watch::Watch,
};

pub struct Profiles {
    pub by_source: BTreeMap<SourceName, Arc<Profile>>,
    pub direct: Profile,
    /// For the watcher's own notices: confirmations, tests, warnings and digests.
    pub own: Profile,
    /// The name that messages are signed with, unless their source has its own.
    pub sender: String,
    pub signatures: BTreeMap<SourceName, Signature>,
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

    /// `None` for the site's.
    pub fn signature_of(&self, content: &Content) -> Option<&Signature> {
        if self.signatures.is_empty() {
            return None;
        }
        match (content.kind, &content.source) {
            (NoticeKind::Direct, _) => None,
            (_, Some(source)) => self.signatures.get(source),
            (_, None) => self.signatures.get(content.data.get(ON_BEHALF_OF)?.as_str()?),
        }
    }

    pub fn name_of<'a>(&'a self, source: &'a SourceName) -> &'a str {
        self.signatures.get(source).map_or(source.as_str(), |it| &it.name)
    }

    pub fn of_watch(&self, watch: &Watch) -> &Profile {
        self.of_source(&watch.topic.source).unwrap_or(&self.own)
    }

    pub fn news_of<'a>(
        &'a self,
        content: &'a Content,
        person: &Person,
        locale: Option<&'a str>,
    ) -> News<'a> {
        let sender = self.signature_of(content).map_or(&self.sender, |it| &it.name);
        let (news, details) =
            (News { sender, ..self.news(&content.data, person, locale) }, content.details.as_ref());
        let profile = self.profile_for(content).unwrap_or(&self.own);
        match (content.kind, content.source.as_ref().zip(content.target.as_ref()), details) {
            (NoticeKind::Event, Some((source, target)), _) => {
                About { source, target, value: content.value.as_deref(), details }
                    .added_to(news, profile)
            }
            (NoticeKind::Digest, _, Some(details)) => {
                wording::digest(news, details, profile.language(locale))
            }
            (NoticeKind::Direct, _, Some(details)) => {
                wording::direct(news, details, profile.language(locale))
            }
            (NoticeKind::Direct, _, None) => News { usual: &["bare"], ..news },
            (.., Some(details)) => wording::with_caveat(news, details, profile.language(locale)),
            _ => news,
        }
    }

    /// In the person's language.
    pub fn choices_of(&self, content: &Content, locale: Option<&str>) -> Vec<String> {
        let Some(question) = content.question() else { return Vec::new() };
        let say = |word| self.own.language(locale).text(word, &Default::default());
        match question.is_yes_or_no {
            true => ["answer.yes", "answer.no"].into_iter().filter_map(say).collect(),
            false => question.choices.clone(),
        }
    }

    pub fn choices_and_answer(
        &self,
        content: &Content,
        course: &Course,
        locale: Option<&str>,
    ) -> (Vec<String>, Option<String>) {
        let (choices, stored) = (
            self.choices_of(content, locale),
            content.question().into_iter().flat_map(|it| &it.choices),
        );
        let answer = stored
            .zip(&choices)
            .find(|(stored, _)| Some(*stored) == course.answer.as_ref())
            .map(|it| it.1.clone());
        (choices, answer)
    }

    /// What a person would call a watch that has no label. Its event, tool or task is named only once
    /// the source has accepted the watch: until then that name may be anyone's words.
    pub fn name_watch(
        &self,
        watch: &Watch,
        subject: &Object,
        person: &Person,
        locale: Option<&str>,
    ) -> String {
        let news = self.news_at(watch, None, self.news(subject, person, locale));
        let event = if watch.is_unaccepted() { "" } else { news.event };
        self.of_watch(watch).name_watch(&News { event, ..news })
    }

    /// What a list of several says of one event. It shows no field that the profile would not.
    pub fn as_listed(&self, watch: &Watch, event: &NewEvent, person: &Person) -> Changes {
        let (profile, data) = (self.of_watch(watch), &event.occurrence.data);
        let news = self.news(data, person, person.locale.as_deref());
        let worded = || profile.render_in_short(&self.news_at(watch, event.value.as_deref(), news));
        let (title, details) = match &watch.topic.target {
            Target::Polled(_) => return event.account.changes.clone(),
            _ if !profile.lists_every_field() || data.is_empty() => worded(),
            Target::Task { .. } => (worded().0, summary_of(&event.data)),
            Target::Event { .. } => (title_of(&event.data), summary_of(&event.data)),
        };
        let details = if details == title { String::new() } else { details };
        Change::of_the_value(What::Added { title, details }).into()
    }

    fn news_at<'a>(&self, watch: &'a Watch, value: Option<&'a str>, news: News<'a>) -> News<'a> {
        let Topic { source, target, .. } = &watch.topic;
        About { source, target, value, details: None }.added_to(news, self.of_watch(watch))
    }

    fn news<'a>(&'a self, data: &'a Object, person: &Person, locale: Option<&'a str>) -> News<'a> {
        News { sender: &self.sender, locale, time_zone: person.zone(), ..News::of("", data) }
    }
}
