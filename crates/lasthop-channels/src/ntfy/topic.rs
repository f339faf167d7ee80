//! Whoever knows a topic can read it, so its name is as secret as a password.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 64;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Topic {
    topic: String,
}

#[derive(Deserialize)]
struct Unchecked {
    topic: String,
}

impl Topic {
    pub fn as_str(&self) -> &str {
        &self.topic
    }
}

impl FromStr for Topic {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let is_a_name = (1..=LONGEST).contains(&name.len()) && name.bytes().all(is_allowed);
        is_a_name
            .then(|| Self { topic: name.to_owned() })
            .ok_or("a topic has 1 to 64 unaccented letters, digits, - and _")
    }
}

impl TryFrom<Unchecked> for Topic {
    type Error = &'static str;

    fn try_from(Unchecked { topic }: Unchecked) -> Result<Self, Self::Error> {
        topic.parse()
    }
}
