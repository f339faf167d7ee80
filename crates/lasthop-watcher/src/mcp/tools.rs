//! The four tools.

use lasthop_serve::schemas;
use lasthop_wire::events::Object;
use rmcp::{
    ErrorData,
    model::{CallToolResult, ContentBlock, Tool, ToolAnnotations},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    contacts,
    error::{Error, Result, invalid, read_fields},
    people::{self, PersonId, Preferences},
    sources::{self, Source},
    watcher::Watcher,
    watches::{self, NOT_SERVED, NewWatch, Served, Watch, WatchState, Wish},
};

const MOST_ENDED_LISTED: usize = 10;
/// Said whether or not a closed source has that name, so that names are not given away.
const HOW_TO_OPEN: &str = "A source is closed to assistants until the watcher's operator sets \
    `open_to_assistants = true` in its table in the config.";

#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    pub watcher: &'a Watcher,
    pub person: &'a PersonId,
    /// Started by someone who can read the config, and so has the operator's access anyway.
    pub is_local: bool,
}

#[derive(JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Cancellation {
    /// From watch or list_watches.
    id: String,
}

pub fn describe_all() -> Vec<Tool> {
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
            schemas::of_input::<Wish>(),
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

impl Assistant<'_> {
    /// A refusal is a result, so that the model can read it and try again.
    pub async fn call(&self, tool: &str, arguments: Object) -> Result<CallToolResult, ErrorData> {
        let outcome = async {
            let served =
                if self.is_local { self.watcher.look_for_service().await? } else { Served::Here };
            let mut result = match tool {
                "list_sources" => self.list_sources().await,
                "watch" => self.watch(read_fields(arguments)?, served).await?,
                "list_watches" => self.list_watches().await?,
                "cancel_watch" => self.cancel_watch(read_fields(arguments)?).await?,
                _ => return Ok(None),
            };
            if served == Served::Nowhere {
                result["warning"] = NOT_SERVED.into();
            }
            Ok(Some(result))
        };
        match outcome.await {
            Ok(Some(result)) => Ok(CallToolResult::structured(result)),
            Ok(None) => {
                Err(ErrorData::invalid_params("there is no such tool: see tools/list", None))
            }
            Err(Error::Database(cause)) => {
                tracing::error!(%cause, "an MCP request failed");
                Err(ErrorData::internal_error(
                    "the watcher cannot use its database just now: try again",
                    None,
                ))
            }
            Err(refusal) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(masked(&refusal.to_string()))]))
            }
        }
    }

    fn sources(&self) -> Vec<&Source> {
        let is_open = |source: &&Source| self.is_local || source.config.open_to_assistants;
        self.watcher.sources.values().filter(is_open).collect()
    }

    async fn list_sources(&self) -> Value {
        let sources = sources::describe(self.sources(), self.watcher.clock.now()).await;
        let mut result = json!({"sources": sources});
        if sources.is_empty() && !self.is_local {
            result["message"] = HOW_TO_OPEN.into();
        }
        result
    }

    async fn watch(&self, wish: Wish, served: Served) -> Result<Value> {
        let (Self { watcher, person, .. }, sources) = (*self, self.sources());
        if sources.iter().all(|source| source.name.as_str() != wish.source) {
            let unknown = Source::unknown(sources.into_iter());
            return if self.is_local {
                Err(unknown)
            } else {
                invalid(format!("{unknown}. {HOW_TO_OPEN}"))
            };
        }
        if self.is_local {
            watcher.put_person(person, Preferences::default()).await?;
        }
        let new =
            NewWatch { by_assistant: true, ..NewWatch::of(person.clone(), wish.into_topic()?) };
        let watch = watcher.watch(new, served).await?;
        let standing = match watch.state {
            _ if served == Served::Nowhere => NOT_SERVED,
            WatchState::Active => "The watch is working.",
            WatchState::Done => "What it waits for has come about already, so the watch is over.",
            WatchState::Pending => {
                "The watch is stored, but its source has not accepted it yet. It is tried again by itself."
            }
            WatchState::Failed => {
                "The watch does not work at present. It is tried again by itself."
            }
        };
        let mut result = json!({"watch": self.shown(&watch)});
        let reach = if contacts::active_of(&watcher.database, person.as_str()).await?.is_empty() {
            let person = people::find(&watcher.database, person.as_str()).await?;
            result["signup_url"] = watcher.signup_url(&person).into();
            "The person cannot be told anything until they have opened signup_url and added a contact: give them that link."
        } else {
            "The person gets its news by email or push."
        };
        result["message"] = format!("{standing} {reach}").into();
        Ok(result)
    }

    async fn list_watches(&self) -> Result<Value> {
        let all = watches::of_person(&self.watcher.database, self.person.as_str()).await?;
        let (ended, live): (Vec<_>, _) =
            all.iter().partition(|watch| watch.state == WatchState::Done);
        let listed = live.into_iter().chain(ended.into_iter().rev().take(MOST_ENDED_LISTED));
        Ok(json!({"watches": Value::from_iter(listed.map(|watch| self.shown(watch)))}))
    }

    /// Without the person's id, and without what only a source that is closed to it could tell.
    fn shown(&self, watch: &Watch) -> Value {
        let is_open =
            self.sources().iter().any(|source| source.name.as_str() == watch.topic.source);
        let hidden = if is_open { &["person"][..] } else { &["person", "arguments", "reason"] };
        let mut shown = json!(watch);
        if let Some(fields) = shown.as_object_mut() {
            fields.retain(|name, _| !hidden.contains(&name.as_str()));
        }
        mask_all(&mut shown);
        shown
    }

    async fn cancel_watch(&self, Cancellation { id }: Cancellation) -> Result<Value> {
        if Watch::find(&self.watcher.database, &id).await?.person != self.person.as_str() {
            return Err(Error::NoSuchWatch);
        }
        self.watcher.stop_watch(&id).await?;
        Ok(json!({"watch": self.shown(&Watch::find(&self.watcher.database, &id).await?)}))
    }
}

/// What a host or a source wrote may hold an address.
fn masked(text: &str) -> String {
    let words = text.split_inclusive(|c: char| c.is_whitespace() || "\"'<>(),;".contains(c));
    let mask = |word: &str| {
        let end = word.trim_start_matches(|c: char| !c.is_whitespace() && !"\"'<>(),;".contains(c));
        if word.contains('@') { format!("[address]{end}") } else { word.to_owned() }
    };
    words.map(mask).collect()
}

fn mask_all(value: &mut Value) {
    match value {
        Value::String(text) => *text = masked(text),
        Value::Array(all) => all.iter_mut().for_each(mask_all),
        Value::Object(all) => all.values_mut().for_each(mask_all),
        _ => {}
    }
}
