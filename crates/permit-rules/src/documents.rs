use std::fmt;

use serde::{Deserialize, Serialize};

/// The name of a kind of document, such as `SITE_PLAN`. Names are normalised, so different ways of
/// typing a name give the same kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct DocumentKind(String);

impl<T: AsRef<str>> From<T> for DocumentKind {
    fn from(typed: T) -> Self {
        Self(typed.as_ref().trim().to_uppercase().replace([' ', '-'], "_"))
    }
}

impl fmt::Display for DocumentKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What the applicant's own model made of a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", content = "answer", rename_all = "lowercase")]
pub enum Screening {
    Passed(String),
    Rejected(String),
    /// The model rejected the document, and the citizen filed it all the same.
    Overruled(String),
    Unscreened,
}

impl Screening {
    pub fn overruled(self) -> Self {
        match self {
            Self::Rejected(answer) => Self::Overruled(answer),
            other => other,
        }
    }

    /// Only a clear NO rejects: "Nothing is missing" and "No problems" also start with those letters.
    pub fn read(answer: &str) -> Self {
        let answer: String = answer.trim().chars().take(500).collect();
        let from_first_word = answer.trim_start_matches(|c: char| !c.is_alphanumeric());
        let rest = from_first_word.trim_start_matches(char::is_alphanumeric);
        let word = &from_first_word[..from_first_word.len() - rest.len()];
        let stands_alone = !rest.trim_start_matches(' ').starts_with(char::is_alphanumeric);

        if word.eq_ignore_ascii_case("yes") {
            Self::Passed(answer)
        } else if word == "NO" || (word.eq_ignore_ascii_case("no") && stands_alone) {
            Self::Rejected(answer)
        } else {
            Self::Unscreened
        }
    }
}

pub(crate) fn distinct<'a>(kinds: impl IntoIterator<Item = &'a DocumentKind>) -> Vec<DocumentKind> {
    let mut seen = Vec::new();
    for kind in kinds {
        if !seen.contains(kind) {
            seen.push(kind.clone());
        }
    }
    seen
}
