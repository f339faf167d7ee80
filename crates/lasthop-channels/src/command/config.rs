//! The `[commands.NAME]` tables, and the arguments that they give a message.

use std::{collections::BTreeMap, time::Duration};

use jiff::SignedDuration;
use serde::Deserialize;

use crate::channel::{Brief, shorten};

const PLACEHOLDERS: [&str; 5] = ["{title}", "{body}", "{link}", "{message}", "{to}"];
/// A stop waits for a send only a little longer.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(60);
const LONGEST_ARGUMENT: usize = 8000;

pub type CommandsConfig = BTreeMap<String, CommandConfig>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandConfig {
    pub(super) run: Line,
    #[serde(default)]
    pub(super) timeout: Timeout,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Line {
    pub program: String,
    arguments: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "SignedDuration")]
pub(super) struct Timeout(pub Duration);

impl TryFrom<Vec<String>> for Line {
    type Error = String;

    fn try_from(words: Vec<String>) -> Result<Self, String> {
        let (program, arguments) =
            words.split_first().ok_or("give a program, and then its arguments")?;
        for name in PLACEHOLDERS {
            if program.contains(name) || arguments.iter().any(|it| it != name && it.contains(name))
            {
                return Err(format!("{name} must be a whole argument, so that it stays text"));
            }
        }
        Ok(Self { program: program.clone(), arguments: arguments.to_vec() })
    }
}

impl Line {
    pub fn has(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|it| it == placeholder)
    }

    pub fn arguments_for(&self, brief: &Brief, to: &str) -> Vec<String> {
        let (body, link) = (as_text(&brief.body), brief.destination());
        let message = format!("{body}\n{link}");
        // A question is of no use without its page.
        let body =
            if brief.choices.is_empty() || self.has("{link}") { body } else { message.clone() };
        let values = [as_text(&brief.title), body, link.to_owned(), message, to.to_owned()];
        let filled = |word: &String| match PLACEHOLDERS.iter().position(|it| it == word) {
            Some(place) => values[place].clone(),
            None => word.clone(),
        };
        self.arguments.iter().map(filled).collect()
    }
}

/// Programs take a leading `-` for an option, and many a leading `@` for a file to read.
fn as_text(text: &str) -> String {
    let space = if text.starts_with(['-', '@']) { " " } else { "" };
    format!("{space}{}", shorten(text, LONGEST_ARGUMENT).replace('\0', " "))
}

impl Default for Timeout {
    fn default() -> Self {
        Self(LONGEST_TIMEOUT / 2)
    }
}

impl TryFrom<SignedDuration> for Timeout {
    type Error = &'static str;

    fn try_from(time: SignedDuration) -> Result<Self, Self::Error> {
        let is_allowed = time.is_positive() && time.unsigned_abs() <= LONGEST_TIMEOUT;
        is_allowed.then_some(Self(time.unsigned_abs())).ok_or("give a time of at most 60s")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_a_whole_argument_and_never_the_program() {
        let line =
            |words: &[&str]| Line::try_from(Vec::from_iter(words.iter().map(|it| it.to_string())));
        assert!(line(&["notify-send", "{title}", "{other}"]).is_ok());
        for wrong in [&[][..], &["{to}"], &["sh", "-c", "echo {body}"], &["a", "--title={title}"]] {
            assert!(line(wrong).is_err(), "{wrong:?}");
        }
    }
}
