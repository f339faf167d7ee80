//! A watch and its topic.

use jiff::Timestamp;
use lasthop_profiles::Period;
use lasthop_readings::When;
use lasthop_wire::events::Object;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    model::{
        ids::WatchId,
        person::PersonId,
        source::SourceName,
        terms, topic,
        watch::{self, Way},
    },
    web::schemas,
};

#[derive(Serialize, ToSchema)]
pub struct Watch {
    #[schema(value_type = String)]
    id: WatchId,
    #[schema(value_type = String)]
    person: PersonId,
    #[serde(flatten)]
    topic: Topic,
    #[serde(flatten)]
    terms: Terms,
    state: WatchState,
    #[schema(required)]
    mode: Option<Mode>,
    /// What went wrong at the source when it was last checked.
    #[schema(required)]
    reason: Option<String>,
    created_at: Timestamp,
    /// When it ends by itself, if no further event comes.
    #[schema(required)]
    ends_at: Option<Timestamp>,
    /// The last reading of its tool or task, shortened if it is long.
    #[schema(required)]
    last_value: Option<Value>,
    /// Whether its conditions held at that reading.
    #[schema(required)]
    holds: Option<bool>,
    /// When its source last answered.
    #[schema(required)]
    checked_at: Option<Timestamp>,
    #[schema(required, value_type = Option<String>)]
    ended_because: Option<&'static str>,
}

/// Each is there only if it is set.
#[derive(Serialize, ToSchema)]
struct Terms {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    once: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pick: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ignore: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<schemas::When>)]
    when: Option<Box<When>>,
}

#[derive(Serialize, ToSchema)]
struct Topic {
    #[schema(value_type = String)]
    source: SourceName,
    #[serde(flatten)]
    target: Target,
    #[schema(value_type = Object)]
    arguments: Object,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Target {
    Event { event: String },
    Tool(PolledTool),
    Resource(PolledResource),
    Task { task: String },
}

#[derive(Serialize, ToSchema)]
struct PolledTool {
    tool: String,
    #[schema(value_type = String)]
    every: Period,
    pointer: String,
    until: Vec<Value>,
}

#[derive(Serialize, ToSchema)]
struct PolledResource {
    resource: String,
    #[schema(value_type = String)]
    every: Period,
    pointer: String,
    until: Vec<Value>,
}

/// `pending`: stored, and the source is not reached yet. `failed`: the source refuses it or is gone,
/// and it may recover. `paused`: its news waits until it is resumed.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum WatchState {
    Pending,
    Active,
    Paused,
    Done,
    Failed,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Webhook,
    Stream,
    Poll,
    Tool,
    Task,
}

impl From<watch::Watch> for Watch {
    fn from(watch: watch::Watch) -> Self {
        let (last_value, ended_because) = (watch.last_reading(), watch.ended_because());
        let topic::Topic { source, target, arguments } = watch.topic;
        let terms = Terms::of(watch.terms, target.polled().cloned());
        Self {
            id: watch.id,
            person: watch.person,
            topic: Topic { source, target: target.into(), arguments },
            state: watch.state.into(),
            mode: watch.way.map(Mode::from),
            reason: watch.reason,
            created_at: watch.created_at,
            ends_at: watch.ends_at,
            holds: watch.holds,
            checked_at: watch.checked_at,
            terms,
            last_value,
            ended_because,
        }
    }
}

impl Terms {
    fn of(terms: terms::Terms, polled: Option<topic::Polled>) -> Self {
        let terms::Terms { label, once, digest, pointer, pick, when } = terms;
        let (pick, ignore, key, when) = match polled {
            Some(it) => (it.pick, Some(it.ignore).filter(|all| !all.is_empty()), it.key, it.when),
            None => (pick, None, None, when),
        };
        let (once, digest) = (once.then_some(true), digest.map(String::from));
        Self { label, once, digest, pointer, pick, ignore, key, when }
    }
}

impl From<topic::Target> for Target {
    fn from(target: topic::Target) -> Self {
        match target {
            topic::Target::Event { event } => Self::Event { event },
            topic::Target::Polled(topic::Polled { read, every, pointer, until, .. }) => {
                match read {
                    topic::Readable::Tool(tool) => {
                        Self::Tool(PolledTool { tool, every, pointer, until })
                    }
                    topic::Readable::Resource(resource) => {
                        Self::Resource(PolledResource { resource, every, pointer, until })
                    }
                }
            }
            topic::Target::Task { task } => Self::Task { task },
        }
    }
}

impl From<watch::WatchState> for WatchState {
    fn from(state: watch::WatchState) -> Self {
        match state {
            watch::WatchState::Pending => Self::Pending,
            watch::WatchState::Active => Self::Active,
            watch::WatchState::Paused => Self::Paused,
            watch::WatchState::Done => Self::Done,
            watch::WatchState::Failed => Self::Failed,
        }
    }
}

impl From<Way> for Mode {
    fn from(way: Way) -> Self {
        match way {
            Way::Webhook => Self::Webhook,
            Way::Stream => Self::Stream,
            Way::Poll => Self::Poll,
            Way::Tool => Self::Tool,
            Way::Task => Self::Task,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `cli` and `mcp` print the model's own JSON.
    #[test]
    fn the_api_gives_a_watch_as_the_commands_and_the_tools_do() {
        use watch::WatchState::*;
        let tool = json!({
            "tool": "status", "every": "1m", "pointer": "/a", "until": [1],
            "pick": "a", "ignore": ["b"], "key": "c", "when": {"added": true},
        });
        let terms = json!({"label": "Sample", "once": true, "digest": "08:00"});
        let event = json!({"event": "changed"});
        for (target, state, way) in [
            (&event, Pending, None),
            (&event, Active, Some(Way::Webhook)),
            (&event, Failed, Some(Way::Stream)),
            (&event, Done, Some(Way::Poll)),
            (&tool, Paused, Some(Way::Tool)),
            (&json!({"task": "task_1"}), Active, Some(Way::Task)),
        ] {
            let mut watch = watch::Watch {
                state,
                way,
                reason: way.map(|_| "no answer".into()),
                ends_at: way.map(|_| Timestamp::MAX),
                last_value: way.map(|_| "[1]".into()),
                terms: serde_json::from_value(terms.clone()).unwrap(),
                ..watch::Watch::sample()
            };
            watch.topic.target = serde_json::from_value(target.clone()).unwrap();
            watch.topic.arguments.insert("order".into(), 42.into());

            let printed = json!(watch);
            assert_eq!(json!(Watch::from(watch)), printed);
        }
    }
}
