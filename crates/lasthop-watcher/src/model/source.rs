//! A source's name, and whose fault it is when a check at a source fails.

use std::{borrow::Borrow, fmt};

use lasthop_db::Column;
use serde::{Deserialize, Serialize};

const LONGEST_NAME: usize = 64;

/// In the config, it must be plain enough to be part of the callback URL as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Column, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct SourceName(String);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    /// The source refuses what the watch asks for, or the watch's token.
    Watch,
    /// The person must sign in to the source.
    SignIn,
    Operator,
    /// The failure may pass by itself.
    Outage,
}

impl SourceName {
    /// For a server that another program has named, such as `My Files` or `github.com/org/server`.
    pub fn like(name: &str) -> Result<Self, &'static str> {
        let words = name.split(|it| !is_plain(it)).filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("-");
        name[name.len().saturating_sub(LONGEST_NAME)..].to_owned().try_into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for SourceName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if !name.chars().all(is_plain) || !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err("a source's name is 1 to 64 unaccented letters, digits, - and _");
        }
        Ok(Self(name))
    }
}

/// For a name that is only looked up. One that is not plain matches no source.
impl From<&str> for SourceName {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl Borrow<str> for SourceName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SourceName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}
