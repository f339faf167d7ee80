//! What can be watched at a source.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::watching::{self, Description};

#[derive(Serialize, ToSchema)]
pub struct Source {
    name: String,
    #[schema(required)]
    description: Option<String>,
    events: Vec<Watchable>,
    tools: Vec<Watchable>,
    /// Each is named by its URI, or by a template for those of many.
    resources: Vec<Watchable>,
    tasks: bool,
    /// Why it could not be asked.
    #[schema(required)]
    problem: Option<String>,
    needs_sign_in: bool,
}

#[derive(Serialize, ToSchema)]
struct Watchable {
    name: String,
    #[schema(required)]
    description: Option<String>,
    /// As JSON Schema, like `result`.
    arguments: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    result: Value,
}

impl From<Description> for Source {
    fn from(described: Description) -> Self {
        let Description {
            name,
            description,
            events,
            tools,
            resources,
            tasks,
            problem,
            needs_sign_in,
        } = described;
        let [events, tools, resources] =
            [events, tools, resources].map(|all| all.into_iter().map(Watchable::from).collect());
        Self { name, description, events, tools, resources, tasks, problem, needs_sign_in }
    }
}

impl From<watching::Watchable> for Watchable {
    fn from(watchable: watching::Watchable) -> Self {
        let watching::Watchable { name, description, arguments, result } = watchable;
        Self { name, description, arguments, result }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `cli` and `mcp` print the use case's own JSON.
    #[test]
    fn the_api_gives_a_source_as_the_commands_and_the_tools_do() {
        let offer = |name: &str, description, result| watching::Watchable {
            name: name.into(),
            description,
            arguments: json!({"type": "object"}),
            result,
        };
        let full = Description {
            name: "shop".into(),
            description: Some("A shop".into()),
            events: vec![offer("shipped", None, Value::Null)],
            tools: vec![offer("status", Some("Of an order".into()), json!({"type": "string"}))],
            resources: vec![offer("file:///orders", None, Value::Null)],
            needs_sign_in: true,
            tasks: true,
            problem: Some("no answer".into()),
        };
        for description in [full, Description::default()] {
            let printed = json!(description);
            assert_eq!(json!(Source::from(description)), printed);
        }
    }
}
