//! Finds a text in one language, or in those that stand in for it.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use fluent_bundle::{FluentArgs as Variables, FluentResource, concurrent::FluentBundle};
use jiff::civil::DateTime;

use crate::formats::Formats;

/// English stands in for whatever another language lacks.
pub const ENGLISH: &str = "en";

static ENGLISH_FORMATS: LazyLock<Formats> = LazyLock::new(|| Formats::of(ENGLISH));

type File = Arc<FluentBundle<FluentResource>>;

#[derive(Clone)]
pub struct Loaded {
    /// In the order in which they were added.
    pub files: Vec<File>,
    pub formats: Arc<Formats>,
}

/// One language of a [`Wording`](crate::Wording).
#[derive(Clone, Copy)]
pub struct Language<'a> {
    pub tag: &'a str,
    pub formats: &'a Formats,
    /// The tag of the site's own language.
    pub(crate) usual: &'a str,
    /// Its own files, those of `de` if it is `de-AT`, and the English ones.
    chain: [&'a [File]; 3],
}

impl<'a> Language<'a> {
    pub(crate) fn new(loaded: &'a BTreeMap<String, Loaded>, tag: &'a str, usual: &'a str) -> Self {
        let broader = tag.split_once('-').map(|(language, _)| language);
        let tags = [Some(tag), broader, (tag != ENGLISH).then_some(ENGLISH)];
        let chain = tags.map(|tag| tag.and_then(|tag| loaded.get(tag)));
        let formats = chain[0].map_or(&*ENGLISH_FORMATS, |own| &own.formats);
        Self { tag, formats, usual, chain: chain.map(|it| it.map_or(&[][..], |it| &it.files)) }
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
        self.formats.date(time.date())
    }

    pub fn date_and_time(&self, time: DateTime) -> String {
        let (date, time) = (self.date(time), self.formats.time(time.time()));
        let variables = Variables::from_iter([("date", &*date), ("time", &*time)]);
        self.text("date-and-time", &variables).unwrap_or_else(|| format!("{date}, {time}"))
    }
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
