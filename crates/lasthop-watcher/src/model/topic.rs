//! What a watch is about: an event, a tool's result, a resource or a task, at a source.

use lasthop_db::FromRow;
use lasthop_profiles::Period;
use lasthop_readings::{Conditions, Lens, When, Wish};
use lasthop_wire::events::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{field_names, source::SourceName};

#[derive(Clone, PartialEq, FromRow, Serialize)]
pub struct Topic {
    pub source: SourceName,
    #[row(json)]
    #[serde(flatten)]
    pub target: Target,
    #[row(json)]
    pub arguments: Object,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Target {
    Event { event: String },
    Polled(Polled),
    Task { task: String },
}

/// Its JSON is part of a subscription's identity, so a field that is not set must add nothing to it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Polled {
    #[serde(flatten)]
    pub read: Readable,
    pub every: Period,
    pub pointer: String,
    pub until: Vec<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pick: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<Box<When>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Readable {
    Tool(String),
    /// Its URI.
    Resource(String),
}

impl Readable {
    /// Of a URI only the scheme: the rest is like an argument, and may be anyone's words.
    pub fn name(&self) -> &str {
        match self {
            Self::Tool(name) => name,
            Self::Resource(uri) => uri.split_once(':').map_or(uri, |(scheme, _)| scheme),
        }
    }
}

impl Target {
    pub fn name(&self) -> &str {
        match self {
            Self::Event { event: name } | Self::Task { task: name } => name,
            Self::Polled(polled) => polled.read.name(),
        }
    }

    pub fn resource(&self) -> Option<&str> {
        if let Readable::Resource(uri) = &self.polled()?.read { Some(uri) } else { None }
    }

    pub fn event(&self) -> Option<&str> {
        matches!(self, Self::Event { .. }).then(|| self.name())
    }

    pub fn polled(&self) -> Option<&Polled> {
        if let Self::Polled(polled) = self { Some(polled) } else { None }
    }
}

impl Polled {
    /// What a person would call the value at the pointer, if that has a name.
    pub fn field(&self) -> Option<String> {
        let is_name = |part: &&str| !part.bytes().all(|byte| byte.is_ascii_digit());
        let last = field_names::telling(self.pointer.split('/').filter(is_name)).pop();
        last.map(|part| part.replace("~1", "/").replace("~0", "~"))
    }

    /// The error says what to change.
    pub fn wish(&self) -> Result<Wish, String> {
        let Self { pointer, pick, ignore, key, until, .. } = self;
        Ok(Wish {
            lens: Lens::new(pointer, pick.as_deref(), ignore, key.as_deref())?,
            conditions: self.when.as_deref().map(Conditions::new).transpose()?.unwrap_or_default(),
            until: until.clone(),
        })
    }

    pub fn unchanged_for(&self) -> Option<Period> {
        self.when.as_ref()?.unchanged_for.clone()?.try_into().ok()
    }
}
