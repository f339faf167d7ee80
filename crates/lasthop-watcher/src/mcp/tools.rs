//! Runs a tool, and what those for watches do.

use lasthop_wire::events::Object;
use rmcp::{
    ErrorData,
    model::{CallToolResult, ContentBlock},
};
use serde_json::{Value, json};

use super::{
    call::{Call, HOW_TO_SIGN_UP, Handles},
    catalogue::{Chosen, Search},
    masking::{mask_all, masked},
    sources, speaking,
};
use crate::{
    model::{
        error::{Error, Result, invalid, read_fields},
        ids::WatchId,
        person::PersonId,
        request::WatchRequest,
        watch::{StoppedBy, Watch, WatchState},
    },
    store::{grants, people},
    watching::{
        Advice, Made, NOT_SERVED, NewWatch, Patience, Served, Source, find_watch, watches_of,
    },
};

const MOST_ENDED_LISTED: usize = 10;
/// Added for any unknown name, so that the answer does not reveal the names of closed sources.
const HOW_TO_OPEN: &str = "A source is closed to assistants until the watcher's operator sets \
    `open_to_assistants = true` in its table in the config.";

#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    pub handles: &'a Handles,
    pub person: &'a PersonId,
    /// Whether the server runs on stdio. Whoever started it can read the config, and so has the
    /// operator's access anyway.
    pub is_local: bool,
    /// If not, it has only the sources at which its person has signed in.
    pub is_vouched_for: bool,
}

impl<'a> Assistant<'a> {
    /// A refusal is a tool result and not a protocol error, so that the model can read it and try
    /// again.
    pub async fn call(&self, tool: &str, arguments: Object) -> Result<CallToolResult, ErrorData> {
        let watches = &self.handles.watches;
        let outcome = async {
            let served =
                if self.is_local { self.handles.service.look().await? } else { Served::Here };
            let call = self.begin().await?;
            let mut result = match tool {
                "list_sources" => call.list_sources(read_fields(arguments)?).await?,
                "watch" => call.watch(read_fields(arguments)?, served).await?,
                "list_watches" => call.list_watches().await?,
                "pause_watch" => call.reply(watches.pause(&call.own(arguments).await?).await?),
                "resume_watch" => {
                    call.reply(watches.unpause(&call.own(arguments).await?, served).await?)
                }
                "cancel_watch" => call.cancel_watch(&call.own(arguments).await?).await?,
                "notify" => {
                    speaking::tell(&call, read_fields::<speaking::Words>(arguments)?).await?
                }
                "ask" => speaking::tell(&call, read_fields::<speaking::Asking>(arguments)?).await?,
                "list_notices" => speaking::list(&call, read_fields(arguments)?).await?,
                "cancel_notice" => speaking::cancel(&call, read_fields(arguments)?).await?,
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
            Err(error @ Error::Database(_)) => Err(error.into()),
            Err(refusal) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(masked(&refusal.to_string()))]))
            }
        }
    }

    pub async fn begin(self) -> Result<Call<'a>> {
        let Self { handles, person, is_local, is_vouched_for } = self;
        let grants = grants::of_person(&handles.database, person).await?;
        let is_open = |source: &&Source| {
            let is_signed_in = grants.iter().any(|it| it.source == source.name);
            is_local
                || ((is_vouched_for || is_signed_in) && source.is_open_to_assistant(is_signed_in))
        };
        Ok(Call {
            handles,
            person,
            is_local,
            sources: handles.sources.iter().filter(is_open).collect(),
        })
    }
}

impl Call<'_> {
    async fn list_sources(&self, Search { filter }: Search) -> Result<Value> {
        let filter = filter.filter(|it| !it.trim().is_empty());
        // Asking a command starts it.
        let is_named = |it: &&&Source| filter.as_deref().map(str::trim) == Some(it.name.as_str());
        let asked = self.sources.iter().find(is_named).map_or(self.sources.clone(), |it| vec![it]);
        let describing =
            self.handles.watches.grants.describe(asked, Some(self.person), Patience::Brief);
        let mut all = describing.await?;
        all.extend(self.handles.sources.describe_unusable().filter(|_| self.is_local));
        let mut result = match filter {
            _ if all.is_empty() && !self.is_local => json!({"sources": [], "message": HOW_TO_OPEN}),
            Some(filter) => sources::matching(all, &filter),
            None => sources::in_brief(all),
        };
        for source in result["sources"].as_array_mut().into_iter().flatten() {
            if source["needs_sign_in"] == true {
                source["login_url"] =
                    self.login_url(source["name"].as_str().unwrap_or_default()).await?.into();
            }
        }
        Ok(result)
    }

    async fn login_url(&self, source: &str) -> Result<String> {
        let (handles, person) = (self.handles, self.require_person().await?);
        handles.links.login_url(&person, handles.sources.named(source)?, false)
    }

    async fn watch(&self, request: WatchRequest, served: Served) -> Result<Value> {
        let (&Self { handles, person, ref sources, .. }, source) = (self, request.source.clone());
        if !self.is_local && sources.iter().all(|it| it.name.as_str() != source) {
            return invalid(format!("{}. {HOW_TO_OPEN}", Source::unknown(sources.iter().copied())));
        }
        handles.sources.named(&source)?;
        let new = NewWatch { author: self.author(), ..NewWatch::of(person.clone(), request)? };
        if !new.is_dry_run {
            self.require_person().await?;
        }
        let Made { watch, reading, holds, advice } = handles.watches.create(new, served).await?;
        let mut result = json!({"reading": reading});
        mask_all(&mut result);
        let (warning, mut message) =
            (Advice::in_words(&advice), vec![status_of(watch.as_ref(), holds, served)]);
        message.push(warning.as_deref().unwrap_or("The person gets its news."));
        if watch.is_some() && advice.contains(&Advice::NoContact) {
            let person = people::require(&handles.database, person).await?;
            result["signup_url"] = handles.links.signup_url(&person).into();
            message.push(HOW_TO_SIGN_UP);
        }
        if advice.contains(&Advice::NeedsSignIn) {
            result["login_url"] = self.login_url(&source).await?.into();
            message.push("They sign in at login_url: give them that link.");
        }
        let message = json!(message.join(" "));
        let more = [
            ("holds", holds.map(Value::from)),
            ("watch", watch.map(|watch| self.shown(&watch))),
            ("warning", warning.map(Value::from)),
            ("message", Some(message)),
        ];
        for (name, value) in more.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            result[name] = value;
        }
        Ok(result)
    }

    async fn list_watches(&self) -> Result<Value> {
        let all = watches_of(&self.handles.database, self.person).await?;
        let (ended, live): (Vec<_>, _) =
            all.iter().partition(|watch| watch.state == WatchState::Done);
        let listed = live.into_iter().chain(ended.into_iter().rev().take(MOST_ENDED_LISTED));
        Ok(json!({"watches": Value::from_iter(listed.map(|watch| self.shown(watch)))}))
    }

    /// Leaves out the person's id. If the source is closed to assistants, so is all that
    /// comes from there.
    fn shown(&self, watch: &Watch) -> Value {
        let is_open = self.sources.iter().any(|source| source.name == watch.topic.source);
        let hidden = if is_open {
            &["person"][..]
        } else {
            &["person", "arguments", "reason", "last_value", "holds"]
        };
        let mut shown = json!(watch);
        if let Some(fields) = shown.as_object_mut() {
            fields.retain(|name, _| !hidden.contains(&name.as_str()));
        }
        mask_all(&mut shown);
        shown
    }

    fn reply(&self, watch: Watch) -> Value {
        json!({"watch": self.shown(&watch)})
    }

    /// The id in the arguments, if that watch is the person's.
    async fn own(&self, arguments: Object) -> Result<WatchId> {
        let Chosen { id } = read_fields(arguments)?;
        let is_own = find_watch(&self.handles.database, &id).await?.person == *self.person;
        if is_own { Ok(id) } else { Err(Error::NoSuchWatch) }
    }

    async fn cancel_watch(&self, id: &WatchId) -> Result<Value> {
        self.handles.watches.stop(id, StoppedBy::Program).await?;
        Ok(self.reply(find_watch(&self.handles.database, id).await?))
    }
}

fn status_of(watch: Option<&Watch>, holds: Option<bool>, served: Served) -> &'static str {
    match watch.map(|watch| watch.state) {
        None => "This watch would work. Nothing has been stored.",
        _ if served == Served::Nowhere => NOT_SERVED,
        Some(WatchState::Active) if holds == Some(true) => {
            "The watch is working. Its condition holds already, which counts as news."
        }
        Some(WatchState::Active) => "The watch is working.",
        Some(WatchState::Paused) => {
            "The person has this watch already, and it is paused: see resume_watch."
        }
        Some(WatchState::Done) => "What it waits for has come about already, so the watch is over.",
        Some(WatchState::Pending) => {
            "The watch is stored, but its source has not accepted it yet. It is tried again by itself."
        }
        Some(WatchState::Failed) => {
            "The watch does not work at present. It is tried again by itself."
        }
    }
}
