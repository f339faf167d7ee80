//! What can be watched at a source.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use lasthop_mcp_client::{Error as ClientError, Offer, OfferKind, Peer, START_TIMEOUT, Tasks};
use serde::Serialize;
use serde_json::Value;
use tokio::time::timeout;

use super::{error::SourceError, set::Sources, source::Source};
use crate::model::source::Blame;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const STILL_STARTING: &str =
    "its command has not answered yet, and may still be starting: ask again";

#[derive(Default, Serialize)]
pub struct Description {
    pub name: String,
    pub description: Option<String>,
    pub events: Vec<Watchable>,
    pub tools: Vec<Watchable>,
    /// Each is named by its URI, or by a template for those of many.
    pub resources: Vec<Watchable>,
    pub tasks: bool,
    /// Why the source could not be asked.
    pub problem: Option<String>,
    pub needs_sign_in: bool,
}

#[derive(Serialize)]
pub struct Watchable {
    pub name: String,
    pub description: Option<String>,
    /// As JSON Schema, like `result`.
    pub arguments: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub result: Value,
}

/// How long to wait for a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// It goes on starting, in a process that stays.
    Brief,
    UntilStarted,
}

impl Sources {
    pub fn describe_unusable(&self) -> impl Iterator<Item = Description> {
        self.unusable.iter().map(|(name, why)| Description {
            name: name.clone(),
            problem: Some(why.clone()),
            ..Description::default()
        })
    }
}

impl Source {
    pub async fn describe(
        &self,
        peer: Result<Arc<Peer>, SourceError>,
        patience: Patience,
        now: Timestamp,
    ) -> Description {
        let asking = async {
            self.live.retry_after.cause(now).map_or(Ok(()), Err)?;
            self.offers(&*peer?).await
        };
        let is_a_command = self.config.is_a_command();
        let waits = is_a_command && patience == Patience::UntilStarted;
        let failed = |problem| Description { problem: Some(problem), ..Description::default() };
        let found = match timeout(if waits { START_TIMEOUT } else { ANSWER_TIMEOUT }, asking).await
        {
            Ok(Ok(found)) => found,
            Ok(Err(error)) => Description {
                needs_sign_in: error.blame() == Blame::SignIn,
                ..failed(error.to_string())
            },
            Err(_) if is_a_command && !waits => failed(STILL_STARTING.into()),
            Err(_) => failed(ClientError::Silent.to_string()),
        };
        let (name, description) = (self.name.to_string(), self.config.description.clone());
        Description { name, description, ..found }
    }

    pub(super) fn may_call(&self, tool: &Offer) -> bool {
        tool.is_read_only() || self.config.tools.contains(&tool.name)
    }

    pub(super) async fn offers(&self, peer: &Peer) -> Result<Description, SourceError> {
        let watchable = |offer: &Arc<Offer>| Watchable {
            name: offer.name.clone(),
            description: offer.description.clone(),
            arguments: offer.input_schema.clone(),
            result: offer.output_schema.clone(),
        };
        let (events, tools) =
            (peer.list(OfferKind::Events).await?, peer.list(OfferKind::Tools).await?);
        let mut resources = Vec::new();
        for kind in [OfferKind::Resources, OfferKind::ResourceTemplates] {
            // Resources can be read all the same, and a source may list them to only some callers.
            let listed = peer.list(kind).await.unwrap_or_default();
            resources.extend(listed.iter().filter_map(|offer| {
                let description = offer.description.clone().or(Some(offer.name.clone()));
                Some(Watchable { name: offer.uri.clone()?, description, ..watchable(offer) })
            }));
        }
        Ok(Description {
            events: events.iter().map(watchable).collect(),
            tools: tools.iter().filter(|tool| self.may_call(tool)).map(watchable).collect(),
            resources,
            tasks: peer.tasks().await? == Tasks::Shared,
            ..Description::default()
        })
    }
}
