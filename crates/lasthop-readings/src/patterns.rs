//! Regular expressions that users write. The `regex` crate finds a match in time linear in the text.

use regex::{Match, Regex, RegexBuilder};

const LONGEST_PATTERN: usize = 500;
const LARGEST_COMPILED: usize = 1 << 20;
const NEGATIONS: &str = "not(?: yet| currently)?|no longer|nicht(?: mehr)?";

/// `^` and `$` match at each line. An error begins with the name of the `field`.
pub fn compile(field: &str, pattern: &str, ignores_case: bool) -> Result<Regex, String> {
    check_length(field, pattern)?;
    build(field, pattern, ignores_case)
}

/// What a condition looks for in a text.
pub enum Sought {
    Words(Regex),
    Pattern(Regex),
}

impl Sought {
    /// They are found in any letter case, across line ends and Markdown's emphasis, and not as the
    /// end of a longer word or after a negation: "available" is not in "unavailable" or "not available".
    pub fn words(field: &str, words: &str) -> Result<Self, String> {
        check_length(field, words.trim())?;
        let starts_word = words.trim().starts_with(|c: char| c.is_ascii_alphanumeric());
        let start = if starts_word { "(?:^|[^a-z0-9])" } else { "" };
        let words = Vec::from_iter(words.split_whitespace().map(regex::escape)).join(r"[\s*_]+");
        build(field, &format!("{start}((?:{NEGATIONS})[ *_]+)??({words})"), true).map(Self::Words)
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Match<'t>> {
        match self {
            Self::Words(it) => it.captures_iter(text).find(|it| it.get(1).is_none())?.get(2),
            Self::Pattern(it) => it.find(text),
        }
    }
}

fn check_length(field: &str, pattern: &str) -> Result<(), String> {
    match pattern.len() {
        1..=LONGEST_PATTERN => Ok(()),
        _ => Err(format!("{field}: it takes 1 to {LONGEST_PATTERN} bytes")),
    }
}

fn build(field: &str, pattern: &str, ignores_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(pattern);
    builder.multi_line(true).crlf(true).case_insensitive(ignores_case).size_limit(LARGEST_COMPILED);
    builder.build().map_err(|error| {
        let error = error.to_string();
        let cause = error.rsplit("error: ").next().unwrap_or_default();
        format!("{field}: this is no regular expression that can be used: {cause}")
    })
}
