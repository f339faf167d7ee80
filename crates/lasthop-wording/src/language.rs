//! Finds a text in one language, or in those that stand in for it.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use fluent_bundle::{FluentArgs as Variables, FluentResource, concurrent::FluentBundle};
use jiff::civil::DateTime;

/// English stands in for whatever another language lacks.
pub const ENGLISH: &str = "en";

type File = Arc<FluentBundle<FluentResource>>;
/// Each language's files by its tag, in the order in which they were added.
pub type Files = BTreeMap<String, Vec<File>>;

/// One language of a [`Wording`](crate::Wording).
#[derive(Clone, Copy)]
pub struct Language<'a> {
    pub tag: &'a str,
    /// Its own files, those of `de` if it is `de-AT`, and the English ones.
    chain: [&'a [File]; 3],
}

impl<'a> Language<'a> {
    pub(crate) fn new(files: &'a Files, tag: &'a str) -> Self {
        let broader = tag.split_once('-').map(|(language, _)| language);
        let tags = [Some(tag), broader, (tag != ENGLISH).then_some(ENGLISH)];
        let chain =
            tags.map(|tag| tag.and_then(|tag| files.get(tag)).map_or(&[][..], Vec::as_slice));
        Self { tag, chain }
    }

    /// The text of `message` or `message.attribute`. A text that uses a variable which is not given
    /// does not count.
    pub fn text(&self, id: &str, variables: &Variables) -> Option<String> {
        let (message, name) = id.split_once('.').map_or((id, None), |(id, name)| (id, Some(name)));
        first_text(&self.chain, message, name, variables).map(Cow::into_owned)
    }

    /// A text that is plain words is borrowed from its file.
    pub fn attribute(
        &self,
        message: &str,
        name: &str,
        variables: &Variables,
    ) -> Option<Cow<'a, str>> {
        first_text(&self.chain, message, Some(name), variables)
    }

    /// The language's name, as its own speakers write it.
    pub fn name(&self) -> String {
        let own_name = first_text(&self.chain[..1], "language-name", None, &Variables::new());
        own_name.map_or_else(|| self.tag.to_owned(), Cow::into_owned)
    }

    pub fn date(&self, time: DateTime) -> String {
        self.written("date", time)
    }

    pub fn date_and_time(&self, time: DateTime) -> String {
        self.written("date.and-time", time)
    }

    fn written(&self, form: &str, time: DateTime) -> String {
        let [weekdays, months] =
            ["weekdays", "months"].map(|list| self.attribute("date", list, &Variables::new()));
        let variables = Variables::from_iter([
            ("day", Some(time.day().to_string().into())),
            ("month", nth(months.as_deref(), time.month())),
            ("time", Some(format!("{:02}:{:02}", time.hour(), time.minute()).into())),
            ("weekday", nth(weekdays.as_deref(), time.weekday().to_monday_one_offset())),
            ("year", Some(time.year().to_string().into())),
        ]);
        self.text(form, &variables).unwrap_or_else(|| time.to_string())
    }
}

/// From a list with commas, counting from 1.
fn nth(names: Option<&str>, number: i8) -> Option<Cow<'_, str>> {
    names?.split(',').nth(number as usize - 1).map(|name| name.trim().into())
}

fn first_text<'a>(
    chain: &[&'a [File]],
    id: &str,
    attribute: Option<&str>,
    variables: &Variables,
) -> Option<Cow<'a, str>> {
    chain.iter().flat_map(|&files| files.iter().rev()).find_map(|file| {
        let message = file.get_message(id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = file.format_pattern(pattern, Some(variables), &mut errors);
        errors.is_empty().then_some(text)
    })
}
