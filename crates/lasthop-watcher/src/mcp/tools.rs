//! What each tool does.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_wire::events::Object;
use rmcp::{
    ErrorData,
    model::{CallToolResult, ContentBlock},
};
use serde_json::{Value, json};

use super::{
    catalogue::Cancellation,
    masking::{mask_all, masked},
};
use crate::{
    model::{
        error::{Error, Result, invalid, read_fields},
        person::{PersonId, Preferences},
        topic::TopicRequest,
        watch::{StoppedBy, Watch, WatchState},
    },
    operating::ServiceProbe,
    people::{Links, People},
    store::{contacts, people, watches},
    watching::{NOT_SERVED, NewWatch, Served, Source, Sources, Watches, describe, find_watch},
};

const MOST_ENDED_LISTED: usize = 10;
/// Added for any unknown name, so that the answer does not reveal the names of closed sources.
const HOW_TO_OPEN: &str = "A source is closed to assistants until the watcher's operator sets \
    `open_to_assistants = true` in its table in the config.";

pub struct Handles {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub sources: Sources,
    pub watches: Watches,
    pub people: People,
    pub links: Links,
    pub service: ServiceProbe,
}

#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    pub handles: &'a Handles,
    pub person: &'a PersonId,
    /// Whether the server runs on stdio. Whoever started it can read the config, and so has the
    /// operator's access anyway.
    pub is_local: bool,
}

impl Assistant<'_> {
    /// A refusal is a tool result and not a protocol error, so that the model can read it and try
    /// again.
    pub async fn call(&self, tool: &str, arguments: Object) -> Result<CallToolResult, ErrorData> {
        let outcome = async {
            let served =
                if self.is_local { self.handles.service.look().await? } else { Served::Here };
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
        self.handles.sources.iter().filter(is_open).collect()
    }

    async fn list_sources(&self) -> Value {
        let sources = describe(self.sources(), self.handles.clock.now()).await;
        let mut result = json!({"sources": sources});
        if sources.is_empty() && !self.is_local {
            result["message"] = HOW_TO_OPEN.into();
        }
        result
    }

    async fn watch(&self, request: TopicRequest, served: Served) -> Result<Value> {
        let (Self { handles, person, .. }, sources) = (*self, self.sources());
        if sources.iter().all(|source| source.name.as_str() != request.source) {
            let unknown = Source::unknown(sources.into_iter());
            return if self.is_local {
                Err(unknown)
            } else {
                invalid(format!("{unknown}. {HOW_TO_OPEN}"))
            };
        }
        if self.is_local {
            handles.people.put(person, Preferences::default()).await?;
        }
        let new =
            NewWatch { by_assistant: true, ..NewWatch::of(person.clone(), request.into_topic()?) };
        let watch = handles.watches.create(new, served).await?;
        let status = match watch.state {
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
        let reach = if contacts::active_of(&handles.database, person).await?.is_empty() {
            let person = people::require(&handles.database, person).await?;
            result["signup_url"] = handles.links.signup_url(&person).into();
            "The person cannot be told anything until they have opened signup_url and added a contact: give them that link."
        } else {
            "The person gets its news by email or push."
        };
        result["message"] = format!("{status} {reach}").into();
        Ok(result)
    }

    async fn list_watches(&self) -> Result<Value> {
        let all = watches::of_person(&self.handles.database, self.person).await?;
        let (ended, live): (Vec<_>, _) =
            all.iter().partition(|watch| watch.state == WatchState::Done);
        let listed = live.into_iter().chain(ended.into_iter().rev().take(MOST_ENDED_LISTED));
        Ok(json!({"watches": Value::from_iter(listed.map(|watch| self.shown(watch)))}))
    }

    /// Leaves out the person's id. If the source is closed to assistants, the arguments and the
    /// reason are left out too.
    fn shown(&self, watch: &Watch) -> Value {
        let is_open = self.sources().iter().any(|source| source.name == watch.topic.source);
        let hidden = if is_open { &["person"][..] } else { &["person", "arguments", "reason"] };
        let mut shown = json!(watch);
        if let Some(fields) = shown.as_object_mut() {
            fields.retain(|name, _| !hidden.contains(&name.as_str()));
        }
        mask_all(&mut shown);
        shown
    }

    async fn cancel_watch(&self, Cancellation { id }: Cancellation) -> Result<Value> {
        if find_watch(&self.handles.database, &id).await?.person != *self.person {
            return Err(Error::NoSuchWatch);
        }
        self.handles.watches.stop(&id, StoppedBy::Program).await?;
        Ok(json!({"watch": self.shown(&find_watch(&self.handles.database, &id).await?)}))
    }
}
