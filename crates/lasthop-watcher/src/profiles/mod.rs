//! A profile is all that the watcher knows of what a source's events mean. It is data:
//! `profile.toml` says which field does what, `en.ftl` has the words, and `mail.txt` and `mail.html`
//! lay them out.

mod files;
mod letter;
#[cfg(test)]
mod tests;

use anyhow::Result;
use lasthop_serve::wording::Wording;
use lasthop_wire::events::Object;
pub use letter::{Letter, News};
use minijinja::{Environment, value::Serde};
use serde::Deserialize;

pub struct Profile {
    rules: Rules,
    wording: Wording,
    templates: Environment<'static>,
}

/// `profile.toml`. Each text in it names a top-level field of the event's data.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rules {
    arguments: Object,
    order_by: Option<String>,
    link: Option<String>,
    quote: Option<String>,
    actions: Vec<String>,
    /// Left out, it is every text and number field.
    facts: Option<Vec<String>>,
    times: Vec<String>,
    messages: Vec<Choice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    #[serde(default)]
    when: Object,
    #[serde(rename = "use")]
    message: Option<String>,
    #[serde(default)]
    silent: bool,
}

impl Profile {
    /// A watch's arguments, with those that the profile adds. The watch's own come first.
    pub fn complete(&self, arguments: &Object) -> Object {
        self.rules.arguments.clone().into_iter().chain(arguments.clone()).collect()
    }

    /// An event with a higher one overtakes an event with a lower one.
    pub fn revision(&self, data: &Object) -> Option<i64> {
        data.get(self.rules.order_by.as_ref()?)?.as_i64()
    }

    pub fn is_silent(&self, data: &Object) -> bool {
        self.choice(data).is_some_and(|choice| choice.silent)
    }

    /// The plain text and the HTML.
    pub fn mail_bodies(&self, letter: &Letter) -> Result<(String, String)> {
        let render = |name| self.templates.get_template(name)?.render(Serde(letter));
        Ok((render("mail.txt")?, render("mail.html")?))
    }

    fn choice(&self, data: &Object) -> Option<&Choice> {
        let fits = |choice: &&Choice| {
            choice.when.iter().all(|(field, value)| data.get(field) == Some(value))
        };
        self.rules.messages.iter().find(fits)
    }
}
