//! `profile.toml`: which field of an event does what, and the policy for its notices.

use jiff::Timestamp;
use lasthop_wire::events::Object;
use serde::Deserialize;

use crate::{period::Period, quiet_hours::QuietHours};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub arguments: Object,
    /// Arguments with which `lasthop check` can subscribe at the source before there is any watch.
    pub check_with: Option<Object>,
    order_by: Option<String>,
    pub(crate) link: Option<String>,
    quote: Option<String>,
    pub(crate) actions: Vec<String>,
    /// The fields to list. `None` lists every field.
    pub(crate) facts: Option<Vec<String>>,
    pub(crate) times: Vec<String>,
    /// A field that has, by language, what other fields say in that language.
    translations: Option<String>,
    pub(crate) messages: Vec<Choice>,
    /// The message that supplies the parts which the chosen message lacks.
    pub(crate) otherwise: Option<String>,
    pub(crate) confirm: bool,
    pub escalate: Option<Period>,
    remind: Vec<Period>,
    pub quiet_hours: Option<QuietHours>,
    pub tickets: Option<String>,
    pub receipts: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    #[serde(default)]
    pub when: Object,
    #[serde(rename = "use")]
    pub message: Option<String>,
    #[serde(default)]
    pub silent: bool,
    #[serde(default)]
    needs_action: bool,
    ends: Option<Ending>,
    /// In place of the profile's.
    quote: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ending {
    after: Period,
    /// Fields that hold times. `after` counts from the latest of those times, or from now if now is
    /// later.
    #[serde(default)]
    from: Vec<String>,
}

impl Rules {
    /// A watch's arguments, together with the profile's. If both have an argument, the watch's
    /// value wins.
    pub fn complete(&self, arguments: &Object) -> Object {
        self.arguments.clone().into_iter().chain(arguments.clone()).collect()
    }

    /// An event with a higher revision overtakes an event with a lower revision.
    pub fn revision(&self, data: &Object) -> Option<i64> {
        data.get(self.order_by.as_ref()?)?.as_i64()
    }

    pub fn is_silent(&self, data: &Object) -> bool {
        self.choice(data).is_some_and(|choice| choice.silent)
    }

    /// The field to show whole.
    pub(crate) fn quote(&self, data: &Object) -> Option<&String> {
        self.choice(data).and_then(|choice| choice.quote.as_ref()).or(self.quote.as_ref())
    }

    pub(crate) fn quotes(&self) -> bool {
        self.quote.is_some() || self.messages.iter().any(|choice| choice.quote.is_some())
    }

    pub fn needs_action(&self, data: &Object) -> bool {
        self.choice(data).is_some_and(|choice| choice.needs_action)
    }

    /// When to remind next, after this many reminders.
    pub fn remind_at(&self, data: &Object, reminders: u32, now: Timestamp) -> Option<Timestamp> {
        let Period(wait) = self.remind.get(reminders as usize).or(self.remind.last())?;
        self.needs_action(data).then(|| now + *wait)
    }

    pub fn can_end_a_watch(&self) -> bool {
        self.messages.iter().any(|choice| choice.ends.is_some())
    }

    /// When the watch ends, if no further event comes.
    pub fn ends_at(&self, data: &Object, now: Timestamp) -> Option<Timestamp> {
        let Ending { after, from } = self.choice(data)?.ends.as_ref()?;
        let times = from.iter().filter_map(|field| data.get(field)?.as_str()?.parse().ok());
        times.fold(now, Timestamp::max).checked_add(after.0).ok()
    }

    /// The fields that say something else in this language, or in the one of which it is a variety.
    pub(crate) fn translated<'a>(&self, data: &'a Object, tag: &str) -> Option<&'a Object> {
        let all = data.get(self.translations.as_ref()?)?;
        all.get(tag).or_else(|| all.get(tag.split_once('-')?.0))?.as_object()
    }

    pub(crate) fn choice(&self, data: &Object) -> Option<&Choice> {
        let fits = |choice: &&Choice| {
            choice.when.iter().all(|(field, value)| data.get(field) == Some(value))
        };
        self.messages.iter().find(fits)
    }
}
