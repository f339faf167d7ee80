//! What a watch is about: an event, a tool's result or a task, at a source.

use jiff::SignedDuration;
use lasthop_db::FromRow;
use lasthop_profiles::Period;
use lasthop_wire::events::{Object, canonical};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    error::{Result, invalid},
    source::SourceName,
};

const LONGEST_NAME: usize = 200;
const LARGEST_JSON: usize = 2048;
const USUAL_INTERVAL: Period = Period(SignedDuration::from_mins(1));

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

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PolledTool {
    pub tool: String,
    pub every: Period,
    pub pointer: String,
    pub until: Vec<Value>,
}

// A topic as people and models write it. Models read the comments on its fields.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TopicRequest {
    /// A name from list_sources.
    pub source: String,
    /// To be told each time that this event happens. Give one of event, tool and task.
    pub event: Option<String>,
    /// To be told when the result of this read-only tool changes.
    pub tool: Option<String>,
    /// To be told when the task with this id ends or needs input.
    pub task: Option<String>,
    /// For the event or the tool, as its schema in list_sources asks.
    pub arguments: Option<Object>,
    /// How often to call the tool, such as "30s", "10m" or "1d". The default is "1m".
    pub every: Option<String>,
    /// A JSON pointer to the part of the tool's result that matters, such as "/status". Without
    /// it, any change is news, even that of a timestamp.
    pub pointer: Option<String>,
    /// A value at the pointer, or a list of them, that ends the watch. It is told even if it is
    /// there from the start.
    #[schemars(with = "Option<Vec<String>>")]
    pub until: Option<Value>,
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
}

impl PolledTool {
    /// What a person would call the value that is watched.
    pub fn field(&self) -> String {
        let is_name = |part: &&str| !part.bytes().all(|byte| byte.is_ascii_digit());
        let last = self.pointer.rsplit('/').find(is_name);
        last.map_or(self.tool.clone(), |part| part.replace("~1", "/").replace("~0", "~"))
    }
}

impl TopicRequest {
    pub fn into_topic(self) -> Result<Topic> {
        let Self { source, event, tool, task, arguments, every, pointer, until } = self;
        let arguments = arguments.unwrap_or_default();
        if tool.is_none() && (every.is_some() || pointer.is_some() || until.is_some()) {
            return invalid("every, pointer and until go only with a tool");
        }
        if canonical(&arguments).len() > LARGEST_JSON {
            return invalid(format!(
                "arguments: they may take at most {LARGEST_JSON} bytes as JSON"
            ));
        }
        let target = match (event, tool, task) {
            (Some(event), None, None) => Target::Event { event: one_line("event", event)? },
            (None, Some(tool), None) => Target::Tool(PolledTool {
                tool: one_line("tool", tool)?,
                every: every
                    .map_or(Ok(USUAL_INTERVAL), Period::try_from)
                    .or_else(|fault| invalid(format!("every: {fault}")))?,
                pointer: json_pointer(pointer.unwrap_or_default())?,
                until: last_values(until)?,
            }),
            (None, None, Some(_)) if !arguments.is_empty() => {
                return invalid("arguments: a task takes none");
            }
            (None, None, Some(task)) => Target::Task { task: one_line("task", task)? },
            _ => return invalid("give one of `event`, `tool` and `task`"),
        };
        Ok(Topic { source: source.as_str().into(), target, arguments })
    }
}

fn one_line(field: &str, text: String) -> Result<String> {
    if text.is_empty() || text.len() > LONGEST_NAME || text.contains(char::is_control) {
        return invalid(format!("{field}: expected one line of 1 to {LONGEST_NAME} bytes"));
    }
    Ok(text)
}

fn json_pointer(text: String) -> Result<String> {
    match text.chars().next() {
        None => Ok(text),
        Some('/') => one_line("pointer", text),
        Some(_) => invalid("pointer: a JSON pointer starts with a slash, such as /status"),
    }
}

fn last_values(until: Option<Value>) -> Result<Vec<Value>> {
    if json!(until).to_string().len() > LARGEST_JSON {
        return invalid(format!("until: it may take at most {LARGEST_JSON} bytes as JSON"));
    }
    Ok(match until {
        Some(Value::Array(values)) => values,
        value => Vec::from_iter(value),
    })
}
