//! What a source says in the handshake that it can do.

use lasthop_wire::events::{EARLY_CAPABILITY, EXTENSION};
use serde_json::Value;

pub(super) const TASKS: &str = "io.modelcontextprotocol/tasks";

#[derive(Clone, Copy, Default)]
pub struct Capabilities {
    pub events: bool,
    pub tools: bool,
    pub resources: bool,
    /// To resources.
    pub subscriptions: bool,
    pub tasks: bool,
}

impl Capabilities {
    pub(super) fn of(greeting: &Value) -> Self {
        let all = &greeting["capabilities"];
        let has = |key, extension| !all[key].is_null() || !all["extensions"][extension].is_null();
        Self {
            events: has(EARLY_CAPABILITY, EXTENSION),
            tools: !all["tools"].is_null(),
            resources: !all["resources"].is_null(),
            subscriptions: all["resources"]["subscribe"] == true,
            tasks: has("tasks", TASKS),
        }
    }
}
