//! A profile is all that the watcher knows of what a source's events mean. It is data:
//! `profile.toml` has the rules, the language files have the words, and `mail.txt` and `mail.html`
//! lay them out.

mod files;
mod letter;
mod rules;
#[cfg(test)]
mod tests;

use anyhow::Result;
use lasthop_serve::wording::Wording;
pub use letter::{Letter, Links, News};
use minijinja::{Environment, Value, value::Serde};
use rules::Rules;

pub struct Profile {
    pub rules: Rules,
    wording: Wording,
    templates: Environment<'static>,
}

impl Profile {
    /// Some faults in a template show only when it is used.
    pub fn rehearse(&self) -> Result<()> {
        let nothing = Default::default();
        for data in self.rules.messages.iter().map(|choice| &choice.when).chain([&nothing]) {
            for language in self.wording.languages() {
                let news = News { locale: Some(language.tag), ..News::of("check", data) };
                let url = || Some("https://example.org".to_owned());
                let links = Links { main: url(), seen: url(), manage: url(), unsubscribe: url() };
                self.mail_bodies(&self.word(&news, links))?;
            }
        }
        Ok(())
    }

    /// The plain text and the HTML.
    pub fn mail_bodies(&self, letter: &Letter) -> Result<(String, String)> {
        let letter = Value::from(Serde(letter));
        let render = |name| self.templates.get_template(name)?.render(letter.clone());
        Ok((render("mail.txt")?, render("mail.html")?))
    }
}
