//! What a watch is about: an event, a tool's result or a task, at a source.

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
    Tool(PolledTool),
    Task { task: String },
}

/// Its JSON is part of a subscription's identity, so a field that is not set must add nothing to it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PolledTool {
    pub tool: String,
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

impl Target {
    pub fn name(&self) -> &str {
        match self {
            Self::Event { event: name }
            | Self::Tool(PolledTool { tool: name, .. })
            | Self::Task { task: name } => name,
        }
    }

    pub fn event(&self) -> Option<&str> {
        matches!(self, Self::Event { .. }).then(|| self.name())
    }

    pub fn tool(&self) -> Option<&PolledTool> {
        if let Self::Tool(polled) = self { Some(polled) } else { None }
    }
}

impl PolledTool {
    /// What a person would call the value that is watched.
    pub fn field(&self) -> String {
        let is_name = |part: &&str| !part.bytes().all(|byte| byte.is_ascii_digit());
        let last = field_names::telling(self.pointer.split('/').filter(is_name)).pop();
        last.map_or(self.tool.clone(), |part| part.replace("~1", "/").replace("~0", "~"))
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
