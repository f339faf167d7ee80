//! The four tools, as `tools/list` describes them.

use lasthop_serve::schemas;
use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::{ids::WatchId, topic::TopicRequest};

#[derive(JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    /// From watch or list_watches.
    #[schemars(with = "String")]
    pub id: WatchId,
}

pub fn all() -> Vec<Tool> {
    let reads = || ToolAnnotations::new().read_only(true);
    let writes =
        |destroys| ToolAnnotations::new().read_only(false).idempotent(true).destructive(destroys);
    [
        (
            "list_sources",
            "List the MCP servers that can be watched, each with its events, its read-only tools, and whether it has tasks.",
            schemas::of_input::<Nothing>(),
            reads(),
        ),
        (
            "watch",
            "Have the person told, by email or push, when an event happens, a tool's result changes, or a task ends \
             or needs input. It goes on after this conversation. Pass on to them what `message` says.",
            schemas::of_input::<TopicRequest>(),
            writes(false),
        ),
        (
            "list_watches",
            "List the person's watches. One that is pending or failed has a `reason`.",
            schemas::of_input::<Nothing>(),
            reads(),
        ),
        ("cancel_watch", "Stop one of the person's watches.", schemas::of_input::<Cancellation>(), writes(true)),
    ]
    .map(|(name, description, input, hints)| Tool::new(name, description, input).with_annotations(hints))
    .into()
}
